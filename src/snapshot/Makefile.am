libwinnow_a_SOURCES += src/snapshot/cache_file.c
libwinnow_a_SOURCES += src/snapshot/cache_file.h
libwinnow_a_SOURCES += src/snapshot/module_format.h
libwinnow_a_SOURCES += src/snapshot/module_reader.c
libwinnow_a_SOURCES += src/snapshot/module_writer.c
libwinnow_a_SOURCES += src/snapshot/parsed_classes.c
libwinnow_a_SOURCES += src/snapshot/parsed_classes.h
libwinnow_a_SOURCES += src/snapshot/snapshot.c
libwinnow_a_SOURCES += src/snapshot/snapshot.h
libwinnow_a_SOURCES += src/snapshot/classes.def
EXTRA_DIST += src/snapshot/Typical.java

# Lists what a typical program loads from a folder, from a jar, and without the snapshot.
update-snapshot-classes: all
	$(JDK)/bin/javac -d test-cache/typical $(srcdir)/src/snapshot/Typical.java
	$(JDK)/bin/jar -c -f test-cache/typical.jar -e Typical -C test-cache/typical .
	./winnow -version
	{ echo '/* In the order of first use. `make update-snapshot-classes` writes this file. */'; \
	  for way in '-cp test-cache/typical Typical' '-jar test-cache/typical.jar' \
	      '-Xshare:off -cp test-cache/typical Typical'; do ./winnow -Xint -verbose:class $$way; done | \
	  awk '$$4 == "jrt:/java.base" && !seen[$$2]++ { gsub(/\./, "/", $$2); print "\"" $$2 " \"" }'; \
	} >$(srcdir)/src/snapshot/classes.def

.PHONY: update-snapshot-classes
