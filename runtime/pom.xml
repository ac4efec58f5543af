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
  <description>Implements the API: the one artifact that programs depend on</description>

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
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-bytes</artifactId>
      <exclusions>
        <!-- It reports to an outside host. -->
        <exclusion>
          <groupId>net.openhft</groupId>
          <artifactId>chronicle-analytics</artifactId>
        </exclusion>
        <!-- It brings JNA and JNR, which bytes on the heap do not need. -->
        <exclusion>
          <groupId>net.openhft</groupId>
          <artifactId>posix</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <execution>
            <id>ban-analytics-and-native-code</id>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <bannedDependencies>
                  <excludes>
                    <exclude>net.openhft:chronicle-analytics</exclude>
                    <exclude>net.java.dev.jna</exclude>
                    <exclude>com.github.jnr</exclude>
                  </excludes>
                </bannedDependencies>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
