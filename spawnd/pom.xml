<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.hocket</groupId>
    <artifactId>hocket-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>hocket</artifactId>
  <description>The one artifact that programs depend on. It holds the daemon, which starts and supervises ranks</description>

  <properties>
    <module.name>io.hocket.spawnd</module.name>
    <api.javadoc>${project.basedir}/../core/target/documents/api</api.javadoc>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hocket</groupId>
      <artifactId>hocket-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hocket</groupId>
      <artifactId>hocket-mpi-common</artifactId>
    </dependency>
    <!-- For AgronaSpans in a program that the hocket command runs, unless that brings its own. -->
    <dependency>
      <groupId>org.agrona</groupId>
      <artifactId>agrona</artifactId>
      <scope>runtime</scope>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- This module depends on only what a rank needs, so its dependencies are the class path of a rank. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>process-classes</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/rank.classpath</outputFile>
              <regenerateFile>true</regenerateFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
