<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.hocket</groupId>
    <artifactId>hocket-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>hocket-jmh</artifactId>
  <description>Gives JMH benchmarks peer ranks</description>

  <properties>
    <module.name>io.hocket.jmh</module.name>
    <api.packages>io.hocket.jmh</api.packages>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hocket</groupId>
      <artifactId>hocket</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
    </dependency>
  </dependencies>
</project>
