<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.hocket</groupId>
    <artifactId>hocket-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>hocket-core</artifactId>
  <description>The public API, the transport contract, matching, progress and Linux calls</description>

  <properties>
    <module.name>io.hocket</module.name>
    <api.packages>io.hocket</api.packages>
    <!-- The hot paths compare threads, links and spans by identity, and waiting yields, on purpose. -->
    <errorprone.module>-Xep:ReferenceEquality:OFF -Xep:ThreadPriorityCheck:OFF</errorprone.module>
  </properties>
</project>
