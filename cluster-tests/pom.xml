<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.walpress</groupId>
    <artifactId>walpress</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>cluster-tests</artifactId>
  <description>The built jars on Kafka and Flink clusters of real processes.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <excluded.tags>long</excluded.tags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.walpress</groupId>
      <artifactId>cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.walpress</groupId>
      <artifactId>topics</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>io.walpress</groupId>
      <artifactId>pipeline</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-metrics-prometheus</artifactId>
      <version>${flink.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.7.0</version>
        <configuration>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <excludedGroups>${excluded.tags}</excludedGroups>
          <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          <systemPropertyVariables>
            <jqwik.database/>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- A quick build has no job jar. -->
    <profile>
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <properties>
        <skipITs>true</skipITs>
      </properties>
    </profile>
    <!-- Whoever names unit tests with -Dtest wants no others. -->
    <profile>
      <id>named-tests</id>
      <activation>
        <property>
          <name>test</name>
        </property>
      </activation>
      <properties>
        <skipITs>true</skipITs>
      </properties>
    </profile>
    <!-- Adds the tests that take minutes. -->
    <profile>
      <id>long</id>
      <properties>
        <excluded.tags/>
      </properties>
    </profile>
  </profiles>
</project>
