<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <includeBaseDirectory>true</includeBaseDirectory>
  <files>
    <file>
      <source>../pipeline/target/walpress-job.jar</source>
      <outputDirectory>flink</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
  </files>
  <componentDescriptors>
    <componentDescriptor>distribution.xml</componentDescriptor>
  </componentDescriptors>
</assembly>
