<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.walpress</groupId>
    <artifactId>walpress</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>wal-ingest</artifactId>
  <description>PostgreSQL streaming, WAL files and lines into the raw topic.</description>

  <dependencies>
    <dependency>
      <groupId>io.walpress</groupId>
      <artifactId>replay</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
    </dependency>
    <!-- The compiler warns about pgjdbc's annotations without it. -->
    <dependency>
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <version>4.5.0</version>
    </dependency>
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-core</artifactId>
      <version>${prometheus.version}</version>
    </dependency>

    <dependency>
      <groupId>io.walpress</groupId>
      <artifactId>codec</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>io.walpress</groupId>
      <artifactId>topics</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>io.walpress</groupId>
      <artifactId>embedded</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
