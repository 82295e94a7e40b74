# The VM's own Java classes: WhiteBox under both of its names, Markers, CompileTheWorld and HeapMeter.
vmexec_DATA = winnow.jar
WHITE_BOX_SOURCE = src/java/jdk/test/whitebox/WhiteBox.java
WINNOW_JAR_INPUTS = $(WHITE_BOX_SOURCE) src/java/winnow/CompileTheWorld.java \
	src/java/winnow/HeapMeter.java src/java/winnow/Markers.java
EXTRA_DIST += $(WINNOW_JAR_INPUTS)
CLEANFILES += winnow.jar

winnow.jar: $(WINNOW_JAR_INPUTS)
	$(AM_V_GEN)rm -rf $@.work && mkdir $@.work && \
	sed 's/^package .*/package sun.hotspot;/' $(srcdir)/$(WHITE_BOX_SOURCE) >$@.work/WhiteBox.java && \
	$(JDK)/bin/javac -J-XX:TieredStopAtLevel=1 -Xlint:all -d $@.work/classes $^ $@.work/WhiteBox.java && \
	$(JDK)/bin/jar cf $@ -C $@.work/classes . && rm -r $@.work
