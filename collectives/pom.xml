<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.hocket</groupId>
    <artifactId>hocket-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>hocket-collectives</artifactId>
  <description>Collective algorithms, and the choice among them</description>

  <properties>
    <module.name>io.hocket.collectives</module.name>
    <!-- The hot paths compare threads, links and spans by identity on purpose. -->
    <errorprone.module>-Xep:ReferenceEquality:OFF</errorprone.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hocket</groupId>
      <artifactId>hocket-core</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Left to itself, the simulation of 1,024 ranks spends a third of its time collecting garbage. -->
          <argLine>@{argLine} -Xms2g -Xmx2g -Xmn1500m -XX:+UseSerialGC -XX:+UseTransparentHugePages -Xlog:pagesize=off</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
