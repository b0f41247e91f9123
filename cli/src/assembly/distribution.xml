<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>distribution</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>

  <files>
    <file>
      <source>${project.basedir}/../bin/tarn</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.basedir}/../bin/tarn</source>
      <outputDirectory>bin</outputDirectory>
      <destName>uc</destName>
      <fileMode>0755</fileMode>
    </file>
  <file>
      <source>${project.build.directory}/scratch/classes.list</source>
      <outputDirectory>lib</outputDirectory>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory/>
      <includes>
        <include>CHANGELOG.md</include>
        <include>LICENSE</include>
        <include>NOTICE</include>
        <include>README.md</include>
        <include>docs/**</include>
        <include>samples/**</include>
      </includes>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <scope>runtime</scope>
      <excludes>
        <exclude>dev.tarn:tarn-logstore</exclude>
        <!-- These hold only annotations for compilers, or nothing. -->
        <exclude>com.google.code.findbugs:jsr305</exclude>
        <exclude>com.google.errorprone:error_prone_annotations</exclude>
        <exclude>com.google.guava:listenablefuture</exclude>
        <exclude>com.google.j2objc:j2objc-annotations</exclude>
        <exclude>org.checkerframework:checker-qual</exclude>
      </excludes>
      <!-- Artifact ids such as "annotations" are not unique by themselves. -->
      <outputFileNameMapping>${artifact.groupId}.${artifact.artifactId}-${artifact.baseVersion}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
    </dependencySet>
    <dependencySet>
      <outputDirectory>spark</outputDirectory>
      <includes>
        <include>dev.tarn:tarn-logstore</include>
      </includes>
      <outputFileNameMapping>tarn-logstore.jar</outputFileNameMapping>
    </dependencySet>
  </dependencySets>
</assembly>
