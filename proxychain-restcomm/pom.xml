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

  <artifactId>proxychain-restcomm</artifactId>
  <name>Proxychain guard for RestComm</name>
  <description>Stops the RestComm container from relaying requests that no servlet has seen</description>

  <properties>
    <module.name>dev.proxychain.restcomm</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>javax.sip</groupId>
      <artifactId>jain-sip-ri</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
