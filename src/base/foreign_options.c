/* What becomes of HotSpot's options, so that existing launch scripts work. The first group that
 * matches decides. An option in options.def is never looked up here. */
#include "base/foreign_options.h"

#include "base/text.h"

#include <fnmatch.h>

static const struct foreign_options groups[] = {
    {FOREIGN_REFUSED, "debuggers need JVMTI, which Winnow does not support; debug with java",
     "-agentlib:jdwp* -Xrunjdwp*"},
    {FOREIGN_REFUSED,
     "native agents need JVMTI, which Winnow does not support; to profile, use perf with "
     "-XX:+PerfMap",
     "-agentlib:* -agentpath:* -Xrun*"},
    {FOREIGN_REFUSED,
     "Winnow does not support Java agents; instrument the classes before the run, or use java",
     "-javaagent:*"},
    {FOREIGN_REFUSED,
     "Winnow does not support Java Flight Recorder (JFR); to profile, use perf with -XX:+PerfMap",
     "StartFlightRecording FlightRecorder FlightRecorderOptions"},
    {FOREIGN_REFUSED, "Winnow does not support JVMCI compilers; it has a compiler of its own",
     "EnableJVMCI* UseJVMCI*"},
    {FOREIGN_REFUSED, "Winnow writes its start-up snapshot by itself; remove the option",
     "-Xshare:dump"},
    {FOREIGN_REFUSED, "Java 17 can only append to the boot class path; use --patch-module",
     "-Xbootclasspath:* -Xbootclasspath/p:*"},
    {FOREIGN_REFUSED, "Winnow does not read this file of options; pass them in an @file",
     "Flags VMOptionsFile"},

    {FOREIGN_WARNED, "has no effect on Winnow",
     "MinRAMPercentage *RAMFraction OnOutOfMemoryError OnError "
     "CompileOnly MaxJavaStackTraceDepth "
     "StackTraceInThrowable -Xcheck:jni -Xrs ReduceSignalUsage ShowHiddenFrames "
     "PrintClassHistogram PrintConcurrentLocks HeapDump*FullGC"},

    /* The choice of collector, and its tuning. */
    {FOREIGN_ACCEPTED, NULL,
     "UseSerialGC UseParallelGC UseParallelOldGC UseG1GC UseZGC UseShenandoahGC UseEpsilonGC "
     "UseConcMarkSweepGC UseParNewGC G1* CMS* Shenandoah* Z[A-Z]* ParallelGCThreads ConcGCThreads "
     "UseDynamicNumberOf*Threads MaxGCPauseMillis GCPauseIntervalMillis GCTimeRatio GCTimeLimit "
     "GCHeapFreeLimit UseGCOverheadLimit InitiatingHeapOccupancyPercent ParallelRefProcEnabled "
     "ExplicitGCInvokesConcurrent ScavengeBeforeFullGC UseAdaptiveSizePolicy AdaptiveSizePolicy* "
     "NewRatio MaxNewSize OldSize MinHeapSize SoftMaxHeapSize *SurvivorRatio *TenuringThreshold "
     "M??HeapFreeRatio SoftRefLRUPolicyMSPerMB UseStringDeduplication StringTableSize UseTLAB "
     "ResizeTLAB TLABSize AlwaysPreTouch UseNUMA UseLargePages LargePageSizeInBytes "
     "UseTransparentHugePages UseCompressedOops UseCompressedClassPointers "
     "*MetaspaceSize CompressedClassSpaceSize *PermSize ClassUnloading -Xnoclassgc -Xmaxf* "
     "-Xminf* AggressiveHeap *ActAsServerClassMachine PretenureSizeThreshold UseCondCardMark "
     "MaxGCMinorPauseMillis *GenerationSizeIncrement MinHeapDeltaBytes ShrinkHeapInSteps "
     "StringDeduplication* ClassUnloadingWithConcurrentMark TrimNativeHeapInterval"},
    /* The layout of objects. */
    {FOREIGN_ACCEPTED, NULL,
     "CompactStrings ObjectAlignmentInBytes EnableContended ContendedPaddingWidth"},
    /* HotSpot's compilers and locks. */
    {FOREIGN_ACCEPTED, NULL,
     "Tier[0-4]* CICompilerCountPerCPU "
     "InitialCodeCacheSize UseCodeCacheFlushing SegmentedCodeCache MaxInlineSize MaxInlineLevel "
     "FreqInlineSize InlineSmallCode TypeProfile* OptimizeStringConcat AutoBoxCacheMax "
     "UseSuperWord UseSSE UseCountedLoopSafepoints LoopUnrollLimit "
     "DebugNonSafepoints PreserveFramePointer OmitStackTraceInFastThrow UseBiasedLocking "
     "BiasedLockingStartupDelay RestrictContended GuaranteedSafepointInterval UseThreadPriorities "
     "ThreadPriorityPolicy CompilerThreadStackSize VMThreadStackSize *CodeHeapSize "
     "NmethodSweepActivity UseCounterDecay PerBytecode* MaxTrivialSize MaxNodeLimit "
     "NodeLimitFudgeFactor LoopStripMiningIter* AllocatePrefetch* UseVectorCmov UseFMA UseAES "
     "UseSHA Use*Intrinsics UseFastUnorderedTimeStamps Stack*Pages"},
    /* Class data sharing, logs and diagnostics. */
    {FOREIGN_ACCEPTED, NULL,
     "SharedArchiveFile ArchiveClassesAtExit "
     "-Xlog -Xlog:* -Xloggc:* -verbose:jni -verbose:module -Xdebug -Xnoagent -Xdiag "
     "Unlock*VMOptions PrintGC?* PrintHeapAtGC PrintTenuringDistribution PrintCommandLineFlags "
     "PrintVMOptions PrintWarnings *GCLogFile* LogVMOutput LogFile DisplayVMOutputTo* ErrorFile "
     "HeapDumpOnOutOfMemoryError HeapDumpPath CreateCoredumpOnCrash NativeMemoryTracking "
     "EnableDynamicAgentLoading "
     "MaxFDLimit --illegal-access=*"},
    /* The hooks that an embedder may offer to JNI_CreateJavaVM. */
    {FOREIGN_ACCEPTED, NULL, "exit abort vfprintf"},
};

const struct foreign_options *foreign_options_find(const char *name)
{
    SCRATCH_ARENA(arena);
    for (const struct foreign_options *group = groups; group < groups + COUNT_OF(groups); group++) {
        word_list patterns = {0};
        text_split_words(&arena, group->patterns, &patterns);
        VECTOR_FOR_EACH(pattern, &patterns)
            if (fnmatch(*pattern, name, 0) == 0)
                return group;
    }
    return NULL;
}
