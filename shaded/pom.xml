<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.hocket</groupId>
    <artifactId>hocket-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>hocket-shaded</artifactId>
  <description>Hocket's own copies of Aeron, Agrona and Chronicle Bytes, renamed so that they never meet a program's</description>

  <properties>
    <module.name>io.hocket.shaded</module.name>
    <!-- Its dependencies are copied into it, not called. -->
    <mdep.analyze.skip>true</mdep.analyze.skip>
  </properties>

  <!-- These are optional so that no other project gets them under their own names. -->
  <dependencies>
    <dependency>
      <groupId>io.aeron</groupId>
      <artifactId>aeron-driver</artifactId>
      <version>1.49.3</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>net.openhft</groupId>
      <artifactId>chronicle-bytes</artifactId>
      <version>2026.4</version>
      <optional>true</optional>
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
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!-- The renamed classes go to target/classes, so other modules compile against them before anything is packaged. -->
  <build>
    <resources>
      <resource>
        <directory>..</directory>
        <targetPath>META-INF/hocket</targetPath>
        <includes>
          <include>LICENSE</include>
          <include>THIRD-PARTY.md</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <skip>${renamed.already}</skip>
              <outputFile>${project.build.directory}/renamed.zip</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <exclude>io.hocket:*</exclude>
                  <exclude>io.aeron:aeron-annotations</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>*.properties</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/LICENSE.txt</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>io.aeron</pattern>
                  <shadedPattern>io.hocket.shaded.aeron</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.agrona</pattern>
                  <shadedPattern>io.hocket.shaded.agrona</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>net.openhft.chronicle</pattern>
                  <shadedPattern>io.hocket.shaded.chronicle</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.slf4j</pattern>
                  <shadedPattern>io.hocket.shaded.slf4j</shadedPattern>
                </relocation>
                <!-- The system properties that set up a program's Aeron must not reach Hocket's. -->
                <relocation>
                  <pattern>^aeron\.</pattern>
                  <shadedPattern>io.hocket.shaded.aeron.</shadedPattern>
                  <rawString>true</rawString>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>look-for-changes</id>
            <phase>initialize</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <exportAntProperties>true</exportAntProperties>
              <target>
                <uptodate property="renamed.already" targetfile="target/renamed.stamp">
                  <srcfiles dir=".." includes="pom.xml shaded/pom.xml"/>
                </uptodate>
              </target>
            </configuration>
          </execution>
          <execution>
            <id>unpack</id>
            <phase>process-resources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <skip>${renamed.already}</skip>
              <target>
                <delete dir="target/classes/io"/>
                <unzip src="target/renamed.zip" dest="target/classes"/>
                <touch file="target/renamed.stamp"/>
              </target>
            </configuration>
          </execution>
        </executions>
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
    </profile>
  </profiles>
</project>
