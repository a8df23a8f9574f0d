<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.proxychain</groupId>
    <artifactId>proxychain-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>proxychain-jainsip</artifactId>
  <name>Proxychain for JAIN-SIP</name>
  <description>Header parsers and authentication plug-ins for JAIN-SIP servers and user agents</description>

  <properties>
    <module.name>dev.proxychain.jainsip</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.proxychain</groupId>
      <artifactId>proxychain-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.proxychain</groupId>
      <artifactId>identity-4474</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>javax.sip</groupId>
      <artifactId>jain-sip-ri</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <!-- JAIN-SIP does not start without the classes of log4j 1. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>log4j-over-slf4j</artifactId>
    </dependency>

    <dependency>
      <groupId>dev.proxychain</groupId>
      <artifactId>proxychain-core</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>dev.proxychain</groupId>
      <artifactId>identity-4474</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The samples' tests share the fixtures in dev.proxychain.jainsip.testing. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>fixtures</id>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>dev/proxychain/jainsip/testing/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
