<project default="test">
  <path id="classes">
    <pathelement location="classes"/>
    <pathelement location="/usr/share/java/junit4.jar"/>
  </path>
  <target name="test">
    <mkdir dir="classes"/>
    <javac srcdir="src" destdir="classes" classpathref="classes" includeantruntime="false"/>
    <junit fork="true" printsummary="true" haltonfailure="true">
      <classpath refid="classes"/>
      <test name="WordsTest"/>
    </junit>
    <jar destfile="words.jar" basedir="classes"/>
  </target>
</project>
