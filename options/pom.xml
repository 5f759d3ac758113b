<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.walpress</groupId>
    <artifactId>walpress</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>options</artifactId>
  <description>The options that the command line and the job's jar share.</description>

  <properties>
    <maven.compiler.release>${flink.java.version}</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.walpress</groupId>
      <artifactId>topics</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>
</project>
