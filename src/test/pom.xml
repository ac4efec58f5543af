<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.hocket</groupId>
    <artifactId>hocket-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>hocket-system-tests</artifactId>
  <description>Whole-system tests with real processes</description>

  <properties>
    <!-- It has only tests. -->
    <mdep.analyze.skip>true</mdep.analyze.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hocket</groupId>
      <artifactId>hocket-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hocket</groupId>
      <artifactId>hocket-examples</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hocket</groupId>
      <artifactId>hocket-junit</artifactId>
    </dependency>
    <dependency>
      <!-- SamplesTest compiles the manual's benchmark. -->
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-generator-annprocess</artifactId>
      <version>${jmh.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>java</testSourceDirectory>
    <testResources>
      <testResource>
        <directory>resources</directory>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <!-- Has the AOT caches made on the core that compiling the tests leaves idle. Jobs waits for them. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>initialize</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${skipTests}</skip>
              <async>true</async>
              <executable>${project.basedir}/../../hocket</executable>
              <commandlineArgs>aot</commandlineArgs>
              <environmentVariables>
                <HOCKET_BUILD>never</HOCKET_BUILD>
                <HOCKET_CACHE>${project.build.directory}/cache</HOCKET_CACHE>
                <JAVA_HOME>${java.home}</JAVA_HOME>
              </environmentVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- This JVM only starts jobs and waits, so the optimising compiler would just take their cores. -->
          <argLine>${argLine} -XX:TieredStopAtLevel=1</argLine>
          <systemPropertyVariables>
            <project.root>${project.basedir}/../..</project.root>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <excludedGroups>overlaps</excludedGroups>
            </configuration>
          </execution>
          <execution>
            <id>overlapping</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>overlaps</groups>
              <properties>
                <configurationParameters>
                  junit.jupiter.execution.parallel.enabled = true
                  junit.jupiter.execution.parallel.mode.classes.default = concurrent
                  junit.jupiter.execution.parallel.config.strategy = fixed
                  junit.jupiter.execution.parallel.config.fixed.parallelism = 3
                  junit.jupiter.execution.parallel.config.fixed.max-pool-size = 3
                </configurationParameters>
              </properties>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <configuration>
              <java>
                <includes>
                  <include>java/**/*.java</include>
                </includes>
              </java>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
