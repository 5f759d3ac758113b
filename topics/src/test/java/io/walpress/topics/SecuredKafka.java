package io.walpress.topics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.walpress.embedded.EmbeddedKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** A real broker that takes only TLS with SASL, and allows only what an ACL does. */
public final class SecuredKafka implements AutoCloseable {
  /** Part of every password, so that one search finds any that has leaked. */
  public static final String SECRET = "hunter2sesame";

  /** The least that each role needs: an operation, then the topics, with T for the raw one. */
  public enum Role {
    READER("READ T T.compressed T.catalog T.dictionaries"),
    COPIER(
        "READ T T.compressed T.catalog T.dictionaries",
        "CREATE T-copy",
        "DESCRIBE_CONFIGS T-copy",
        "WRITE T-copy"),
    LINE_INGEST("WRITE T", "DESCRIBE T.compressed"),
    WAL_INGEST(
        "READ T T.compressed T.catalog T.dictionaries",
        "DESCRIBE_CONFIGS T T.compressed T.catalog T.dictionaries",
        "CREATE T T.compressed T.catalog T.dictionaries",
        "WRITE T T.catalog"),
    JOB(
        "READ T T.compressed T.catalog T.dictionaries",
        "DESCRIBE_CONFIGS T T.compressed T.catalog T.dictionaries",
        "WRITE T.compressed T.catalog T.dictionaries",
        "DELETE T"),
    TRAINER("READ T T.compressed T.catalog T.dictionaries", "WRITE T.dictionaries"),
    TRIMMER(
        "READ T T.compressed T.catalog T.dictionaries",
        "WRITE T.catalog T.dictionaries",
        "DELETE T.compressed");

    private final String grants;

    Role(String... grants) {
      this.grants = String.join(",", grants);
    }
  }

  private static final String PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule";
  private static final String SCRAM = "org.apache.kafka.common.security.scram.ScramLoginModule";

  private final Path dir;
  private final Path keyStore;
  private final EmbeddedKafka broker;
  private final Cluster cluster;
  private final Admin admin;
  private int users;

  public SecuredKafka(Path dir) throws IOException, InterruptedException {
    this.dir = dir;
    this.keyStore = dir.resolve("broker.p12");
    makeCertificate();
    String login = PLAIN + " required username=admin password=" + SECRET;
    Map<String, String> settings = new HashMap<>();
    settings.put("listener.security.protocol.map", "CLIENT:SASL_SSL,CONTROLLER:PLAINTEXT");
    settings.put("sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-256");
    settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    settings.put(
        "listener.name.client.plain.sasl.jaas.config", login + " user_admin=" + SECRET + ";");
    settings.put("listener.name.client.scram-sha-256.sasl.jaas.config", SCRAM + " required;");
    for (String store : List.of("ssl.keystore", "ssl.truststore")) {
      settings.put(store + ".location", keyStore.toString());
      settings.put(store + ".password", SECRET);
    }
    settings.put(
        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
    // The controller's listener has no login.
    settings.put("super.users", "User:admin;User:ANONYMOUS");
    this.broker = EmbeddedKafka.start(dir.resolve("broker"), 0, settings);
    this.cluster = Cluster.of(null, clientConfig("PLAIN", login + ";"));
    this.admin = cluster.newAdmin();
  }

  private void makeCertificate() throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(
        List.of("-genkeypair -keyalg EC -dname CN=broker -ext san=ip:127.0.0.1".split(" ")));
    command.addAll(List.of("-keystore", keyStore.toString(), "-storepass", SECRET));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
  }

  /** The cluster as one who may do anything. */
  public Cluster cluster() {
    return cluster;
  }

  /** Adds a user who has that role on one log and no other right, and returns its client config. */
  public Path user(Role role, String topic, ResourcePattern... alsoReadable) throws IOException {
    String name = "user" + users++;
    List<AclBinding> acls = new ArrayList<>();
    for (String grant : role.grants.split(",", -1)) {
      List<String> words = List.of(grant.split(" "));
      for (String word : words.subList(1, words.size())) {
        ResourcePattern resource =
            new ResourcePattern(ResourceType.TOPIC, topic + word.substring(1), PatternType.LITERAL);
        acls.add(allow(name, AclOperation.valueOf(words.get(0)), resource));
      }
    }
    for (ResourcePattern resource : alsoReadable) {
      acls.add(allow(name, AclOperation.READ, resource));
    }
    ScramCredentialInfo scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096);
    cluster.await(
        admin
            .alterUserScramCredentials(
                List.of(new UserScramCredentialUpsertion(name, scram, SECRET)))
            .all());
    cluster.await(admin.createAcls(acls).all());
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> admin.describeAcls(AclBindingFilter.ANY).values().get().containsAll(acls));
    return clientConfig(
        "SCRAM-SHA-256", SCRAM + " required username=" + name + " password=\"" + SECRET + "\";");
  }

  private static AclBinding allow(String user, AclOperation operation, ResourcePattern resource) {
    return new AclBinding(
        resource, new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW));
  }

  private Path clientConfig(String mechanism, String login) throws IOException {
    String text =
        """
        bootstrap.servers=%s
        security.protocol=SASL_SSL
        sasl.mechanism=%s
        sasl.jaas.config=%s
        ssl.truststore.location=%s
        ssl.truststore.password=%s
        """
            .formatted(broker.bootstrapServer(), mechanism, login, keyStore, SECRET);
    return Files.writeString(Files.createTempFile(dir, "client", ".properties"), text);
  }

  @Override
  public void close() {
    admin.close();
    broker.close();
  }
}
