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
  </dependencies>
</project>
