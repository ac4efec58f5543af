<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.hocket</groupId>
    <artifactId>hocket-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>hocket-runtime</artifactId>
  <description>Implements the API</description>

  <properties>
    <module.name>io.hocket.runtime</module.name>
    <api.packages>io.hocket.agrona</api.packages>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hocket</groupId>
      <artifactId>hocket-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hocket</groupId>
      <artifactId>hocket-control</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hocket</groupId>
      <artifactId>hocket-transport-shm</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hocket</groupId>
      <artifactId>hocket-transport-udp</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hocket</groupId>
      <artifactId>hocket-collectives</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hocket</groupId>
      <artifactId>hocket-spawnd-client</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hocket</groupId>
      <artifactId>hocket-shaded</artifactId>
    </dependency>
    <!-- AgronaSpans takes the program's own Agrona. -->
    <dependency>
      <groupId>org.agrona</groupId>
      <artifactId>agrona</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
