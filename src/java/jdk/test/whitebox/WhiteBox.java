package jdk.test.whitebox;

import java.lang.reflect.Executable;
import java.util.Arrays;
import java.util.Objects;

/**
 * Lets a test look into the VM and steer it; see docs/compilation.md. The build also makes this
 * class under its older name. "OSR" code is entered at a loop.
 */
public final class WhiteBox {
    private static final int ANY_LEVEL = -1;
    private static final WhiteBox INSTANCE = new WhiteBox();

    static {
        registerNatives();
    }

    private WhiteBox() {}

    private static native void registerNatives();

    public static WhiteBox getWhiteBox() {
        return INSTANCE;
    }

    /**
     * Parses IR text for the method, or if that is null builds its graph as level 4 does. Then runs
     * the passes, whose names are separated by spaces, and returns the graph as text before them
     * and after each, with empty lines between.
     *
     * @throws IllegalArgumentException for bad text, a broken graph, an unknown pass or a bail-out
     */
    public native String runCompilerPasses(Executable method, String text, String passes);

    // Compiling

    /** True if the code is installed or on its way. The bci is a loop's head, or -1. */
    public boolean enqueueMethodForCompilation(Executable method, int level, int bci) {
        return enqueueMethodForCompilation0(method, level, bci);
    }

    public boolean enqueueMethodForCompilation(Executable method, int level) {
        return enqueueMethodForCompilation(method, level, -1);
    }

    public boolean enqueueInitializerForCompilation(Class<?> type, int level) {
        return enqueueInitializerForCompilation0(type, level);
    }

    public boolean isMethodQueuedForCompilation(Executable method) {
        return isMethodQueuedForCompilation0(method);
    }

    public boolean isMethodCompilable(Executable method, int level, boolean isOsr) {
        return isMethodCompilable0(method, level, isOsr);
    }

    public boolean isMethodCompilable(Executable method, int level) {
        return isMethodCompilable(method, level, false);
    }

    public boolean isMethodCompilable(Executable method) {
        return isMethodCompilable(method, ANY_LEVEL);
    }

    public void makeMethodNotCompilable(Executable method, int level, boolean isOsr) {
        makeMethodNotCompilable0(method, level, isOsr);
    }

    public void makeMethodNotCompilable(Executable method, int level) {
        makeMethodNotCompilable(method, level, false);
    }

    public void makeMethodNotCompilable(Executable method) {
        makeMethodNotCompilable(method, ANY_LEVEL);
    }

    public native int getCompileQueueSize(int level);

    public int getCompileQueuesSize() {
        return getCompileQueueSize(ANY_LEVEL);
    }

    /** No compilation starts until unlockCompilation. */
    public native void lockCompilation();

    public native void unlockCompilation();

    /** 1, or 0 while nothing can be compiled. */
    public native int getCompilationActivityMode();

    public native boolean isC2OrJVMCIIncluded();

    // Code

    public boolean isMethodCompiled(Executable method, boolean isOsr) {
        return isMethodCompiled0(method, isOsr);
    }

    public boolean isMethodCompiled(Executable method) {
        return isMethodCompiled(method, false);
    }

    public int getMethodCompilationLevel(Executable method, boolean isOsr) {
        return getMethodCompilationLevel0(method, isOsr);
    }

    public int getMethodCompilationLevel(Executable method) {
        return getMethodCompilationLevel(method, false);
    }

    /** Of the code for one of the method's loops, or -1. */
    public int getMethodEntryBci(Executable method) {
        return getMethodEntryBci0(method);
    }

    /** Null, or {blob description, level, bytes, compilation id, address}. */
    public Object[] getNMethod(Executable method, boolean isOsr) {
        return getNMethod0(method, isOsr);
    }

    /** Reclaims the code that is neither in use nor running. */
    public native void forceNMethodSweep();

    // Deoptimizing

    /** Invalidates the method's code and the code that inlined it. Returns how many. */
    public int deoptimizeMethod(Executable method, boolean isOsr) {
        return deoptimizeMethod0(method, isOsr);
    }

    public int deoptimizeMethod(Executable method) {
        return deoptimizeMethod(method, false);
    }

    public native void deoptimizeAll();

    /** Returns the number of frames, in all threads. */
    public native int deoptimizeFrames(boolean makeNotEntrant);

    /** The caller's depth is 1. */
    public native boolean isFrameDeoptimized(int depth);

    /** How often the method's code has trapped for a reason in traps.def; null is any. */
    public int getMethodTrapCount(Executable method, String reason) {
        return getMethodTrapCount0(method, reason);
    }

    public int getMethodTrapCount(Executable method) {
        return getMethodTrapCount(method, null);
    }

    /** How often the method's code has been invalidated. */
    public int getMethodDecompileCount(Executable method) {
        return getMethodDecompileCount0(method);
    }

    // What level 4 has done. These three are Winnow's own.

    public native int getMethodOptimizationCount(Executable method);

    /** The allocations that its compilations have removed, at least from the frequent paths. */
    public native int getMethodRemovedAllocationCount(Executable method);

    /** How often its code has freed thread-local objects. Counted only under VerifyEscapes. */
    public native int getMethodRewindCount(Executable method);

    // Profiles and inlining

    /** Forgets counts, the profile and failures to compile. */
    public void clearMethodState(Executable method) {
        clearMethodState0(method);
    }

    public native void markMethodProfiled(Executable method);

    /** The address of the profile, or 0. */
    public long getMethodData(Executable method) {
        return getMethodData0(method);
    }

    public void clearInlineCaches(boolean preserveStaticStubs) {
        clearInlineCaches0(preserveStaticStubs);
    }

    public void clearInlineCaches() {
        clearInlineCaches(false);
    }

    /** Returns the former setting, as the next does. */
    public boolean testSetDontInlineMethod(Executable method, boolean value) {
        return testSetDontInlineMethod0(method, value);
    }

    public boolean testSetForceInlineMethod(Executable method, boolean value) {
        return testSetForceInlineMethod0(method, value);
    }

    public boolean isIntrinsicAvailable(Executable method, Executable context, int level) {
        return isIntrinsicAvailable0(method, context, level);
    }

    public boolean isIntrinsicAvailable(Executable method, int level) {
        return isIntrinsicAvailable(method, null, level);
    }

    // Directives

    /** Returns the number pushed, which is 0 after an error. */
    public native int addCompilerDirective(String directives);

    public native void removeCompilerDirective(int count);

    /** 1, 0, or -1 for a bad pattern. */
    public native int matchesMethod(Executable method, String pattern);

    /** 2 for a matching +pattern, 1 for a matching -pattern, 0, or -1 for a bad one. */
    public native int matchesInline(Executable method, String pattern);

    public native boolean shouldPrintAssembly(Executable method, int level);

    // Options. A getter returns null if there is none of that name and type.

    public native Boolean getBooleanVMFlag(String name);
    public native void setBooleanVMFlag(String name, boolean value);
    public native Long getIntVMFlag(String name);
    public native void setIntVMFlag(String name, long value);
    public native Long getUintVMFlag(String name);
    public native void setUintVMFlag(String name, long value);
    public native Long getIntxVMFlag(String name);
    public native void setIntxVMFlag(String name, long value);
    public native Long getUintxVMFlag(String name);
    public native void setUintxVMFlag(String name, long value);
    public native Long getUint64VMFlag(String name);
    public native void setUint64VMFlag(String name, long value);
    public native Long getSizeTVMFlag(String name);
    public native void setSizeTVMFlag(String name, long value);
    public native Double getDoubleVMFlag(String name);
    public native void setDoubleVMFlag(String name, double value);
    public native String getStringVMFlag(String name);
    public native void setStringVMFlag(String name, String value);
    public native Boolean getMethodBooleanOption(Executable method, String name);
    public native Long getMethodIntxOption(Executable method, String name);
    public native Long getMethodUintxOption(Executable method, String name);
    public native Double getMethodDoubleOption(Executable method, String name);
    public native String getMethodStringOption(Executable method, String name);

    public Object getVMFlag(String name) {
        return firstOf(getBooleanVMFlag(name), getIntxVMFlag(name), getDoubleVMFlag(name),
                getStringVMFlag(name));
    }

    public Object getMethodOption(Executable method, String name) {
        return firstOf(getMethodBooleanOption(method, name), getMethodIntxOption(method, name),
                getMethodDoubleOption(method, name), getMethodStringOption(method, name));
    }

    private static Object firstOf(Object... values) {
        return Arrays.stream(values).filter(Objects::nonNull).findFirst().orElse(null);
    }

    // The heap

    public native void fullGC();

    public native void youngGC();

    public native void forceSafepoint();

    public native int getHeapOopSize();

    public long getObjectSize(Object object) {
        return getObjectSize0(object);
    }

    // The natives that HotSpot knows under these names.

    private native boolean enqueueMethodForCompilation0(Executable method, int level, int bci);
    private native boolean enqueueInitializerForCompilation0(Class<?> type, int level);
    private native boolean isMethodQueuedForCompilation0(Executable method);
    private native boolean isMethodCompilable0(Executable method, int level, boolean isOsr);
    private native void makeMethodNotCompilable0(Executable method, int level, boolean isOsr);
    private native boolean isMethodCompiled0(Executable method, boolean isOsr);
    private native int getMethodCompilationLevel0(Executable method, boolean isOsr);
    private native int getMethodEntryBci0(Executable method);
    private native Object[] getNMethod0(Executable method, boolean isOsr);
    private native int deoptimizeMethod0(Executable method, boolean isOsr);
    private native int getMethodTrapCount0(Executable method, String reason);
    private native int getMethodDecompileCount0(Executable method);
    private native void clearMethodState0(Executable method);
    private native long getMethodData0(Executable method);
    private native void clearInlineCaches0(boolean preserveStaticStubs);
    private native boolean testSetDontInlineMethod0(Executable method, boolean value);
    private native boolean testSetForceInlineMethod0(Executable method, boolean value);
    private native boolean isIntrinsicAvailable0(Executable method, Executable context, int level);
    private native long getObjectSize0(Object object);
}
