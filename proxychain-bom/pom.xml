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

  <artifactId>proxychain-bom</artifactId>
  <packaging>pom</packaging>
  <name>Proxychain BOM</name>
  <description>One version for all of Proxychain's libraries, and for nothing else</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.proxychain</groupId>
        <artifactId>proxychain-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.proxychain</groupId>
        <artifactId>identity-4474</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.proxychain</groupId>
        <artifactId>credential-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.proxychain</groupId>
        <artifactId>credential-server</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.proxychain</groupId>
        <artifactId>proxychain-jainsip</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.proxychain</groupId>
        <artifactId>proxychain-servlet</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.proxychain</groupId>
        <artifactId>proxychain-restcomm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.proxychain</groupId>
        <artifactId>proxychain-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <!-- With its parent, it would force the build's Netty and the rest on an application. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <updatePomFile>true</updatePomFile>
          <pomElements>
            <dependencyManagement>interpolate</dependencyManagement>
            <dependencies>remove</dependencies>
          </pomElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
