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

  <artifactId>proxychain-servlet</artifactId>
  <name>Proxychain for SIP servlets</name>
  <description>Proxychain, Digest and Identity for JSR 289 SIP servlets</description>

  <properties>
    <module.name>dev.proxychain.servlet</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.proxychain</groupId>
      <artifactId>proxychain-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.proxychain</groupId>
      <artifactId>credential-client</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.proxychain</groupId>
      <artifactId>identity-4474</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mobicents.servlet.sip</groupId>
      <artifactId>sip-servlets-spec</artifactId>
      <version>4.0.128</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>javax.servlet</groupId>
      <artifactId>javax.servlet-api</artifactId>
      <version>3.1.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <!-- RestComm's POMs name these repositories. Turning them off leaves only Maven Central. -->
  <repositories>
    <repository>
      <id>restcomm-public-repository-group</id><url>file:///none</url>
      <releases><enabled>false</enabled></releases><snapshots><enabled>false</enabled></snapshots>
    </repository>
    <repository>
      <id>mobicents-public-repository-group</id><url>file:///none</url>
      <releases><enabled>false</enabled></releases><snapshots><enabled>false</enabled></snapshots>
    </repository>
    <repository>
      <id>jboss-public-repository-group</id><url>file:///none</url>
      <releases><enabled>false</enabled></releases><snapshots><enabled>false</enabled></snapshots>
    </repository>
    <repository>
      <id>jboss-3rd-party-repository-group</id><url>file:///none</url>
      <releases><enabled>false</enabled></releases><snapshots><enabled>false</enabled></snapshots>
    </repository>
    <repository>
      <id>jboss-3rd-party-upload-repository-group</id><url>file:///none</url>
      <releases><enabled>false</enabled></releases><snapshots><enabled>false</enabled></snapshots>
    </repository>
    <repository>
      <id>jboss-deprecated-repository</id><url>file:///none</url>
      <releases><enabled>false</enabled></releases><snapshots><enabled>false</enabled></snapshots>
    </repository>
    <repository>
      <id>backup.repository.jboss.org</id><url>file:///none</url>
      <releases><enabled>false</enabled></releases><snapshots><enabled>false</enabled></snapshots>
    </repository>
    <repository>
      <id>java.net-Public</id><url>file:///none</url>
      <releases><enabled>false</enabled></releases><snapshots><enabled>false</enabled></snapshots>
    </repository>
  </repositories>
</project>
