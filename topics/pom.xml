<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.walpress</groupId>
    <artifactId>walpress</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>topics</artifactId>
  <description>How a log lies in Kafka: topics, the catalog and the dictionary store.</description>

  <properties>
    <maven.compiler.release>${flink.java.version}</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.walpress</groupId>
      <artifactId>codec</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.walpress</groupId>
      <artifactId>codec</artifactId>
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

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
