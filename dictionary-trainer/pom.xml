<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.walpress</groupId>
    <artifactId>walpress</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>dictionary-trainer</artifactId>
  <description>Sampling, training, and the decision to adopt a dictionary, without Flink.</description>

  <properties>
    <maven.compiler.release>${flink.java.version}</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.walpress</groupId>
      <artifactId>replay</artifactId>
    </dependency>
    <dependency>
      <groupId>io.walpress</groupId>
      <artifactId>codec</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>
</project>
