<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.atoll</groupId>
    <artifactId>atoll-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>atoll-it</artifactId>
  <name>Atoll end-to-end tests</name>
  <description>Tests that start the built jar as a user would</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <jar.skipIfEmpty>true</jar.skipIfEmpty>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.atoll</groupId>
      <artifactId>atoll-examples</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.atoll</groupId>
      <artifactId>atoll-trainer</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.reef</groupId>
      <artifactId>reef-examples</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- REEF's BroadcastDriver makes its slaves fail with this. -->
      <groupId>org.apache.reef</groupId>
      <artifactId>reef-poison</artifactId>
      <version>${reef.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <!-- The master of REEF's broadcast example logs through this. -->
    <dependency>
      <groupId>org.mortbay.jetty</groupId>
      <artifactId>jetty-util</artifactId>
      <version>6.1.26</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- A user's own versions of Atoll's libraries, for LibrariesIT and YarnIT. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>pre-integration-test</phase>
            <goals><goal>copy</goal></goals>
            <configuration>
              <outputDirectory>${project.build.directory}/user-libraries</outputDirectory>
              <stripVersion>true</stripVersion>
              <artifactItems>
                <artifactItem><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-annotations</artifactId><version>2.9.10</version></artifactItem>
                <artifactItem><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-core</artifactId><version>2.9.10</version></artifactItem>
                <artifactItem><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-databind</artifactId><version>2.9.10</version></artifactItem>
                <artifactItem><groupId>commons-cli</groupId><artifactId>commons-cli</artifactId><version>1.9.0</version></artifactItem>
                <artifactItem><groupId>ch.qos.logback</groupId><artifactId>logback-classic</artifactId><version>1.5.18</version></artifactItem>
                <artifactItem><groupId>ch.qos.logback</groupId><artifactId>logback-core</artifactId><version>1.5.18</version></artifactItem>
                <artifactItem><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId><version>1.7.36</version></artifactItem>
                <artifactItem><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version></artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <atoll.jar>${maven.multiModuleProjectDirectory}/examples/target/atoll.jar</atoll.jar>
            <atoll.repository>${settings.localRepository}</atoll.repository>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- By default, only one quick suite runs for each command. The others start a cluster, a browser, another Maven or
         many JVMs. -Dfull runs them, and so does -Dit.test with their name. -->
    <profile>
      <id>without-slow-suites</id>
      <activation>
        <property><name>!full</name></property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <forkCount>2</forkCount>
              <includes>
                <include>**/BroadcastIT.java</include>
                <include>**/ExecIT.java</include>
                <include>**/LibrariesIT.java</include>
                <include>**/ManualIT.java</include>
                <include>**/PredictIT.java</include>
                <include>**/ResultsIT.java</include>
                <include>**/RunIT.java</include>
                <include>**/TablesIT.java</include>
              </includes>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
