import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.test.whitebox.WhiteBox;

/**
 * Runs static methods in the interpreter and then compiled in several ways, and compares the result
 * or the exception's class and message, and the arrays among the arguments. Once it exists, nothing
 * is compiled unless it asks.
 */
public final class Harness {
    public static final WhiteBox VM = WhiteBox.getWhiteBox();
    private static final int MOST_INPUTS = 400, MOST_BOUND_INPUTS = 24, MOST_REPORTS = 40;
    /** Enough for the compiler to trust a profile. */
    private static final int TRAINING_RUNS = 50;
    private static final MutableCallSite BOUND_SITE =
            new MutableCallSite(MethodType.methodType(Object.class, Object[].class));
    private static final MethodHandle BOUND_CALL = BOUND_SITE.dynamicInvoker();

    private final Map<Class<?>, Object[]> values = new HashMap<>(EdgeValues.BY_TYPE);
    private final AtomicInteger failures = new AtomicInteger();
    private int threadCount = 1;
    private String[] forbiddenTraps = {};

    public Harness() {
        VM.setDoubleVMFlag("CompileThresholdScaling", 1e9);
        VM.setBooleanVMFlag("BackgroundCompilation", false);
        VM.deoptimizeAll();
    }

    /** What to pass for parameters of this type, in place of its EdgeValues. Arrays are copied. */
    public Harness withValues(Class<?> type, Object... samples) {
        values.put(type, samples);
        return this;
    }

    public Harness withThreads(int count) {
        threadCount = count;
        return this;
    }

    /** Traps, named as in traps.def, that must not happen once a profile has seen every input. */
    public Harness withoutTraps(String... reasons) {
        forbiddenTraps = reasons;
        return this;
    }

    /** Checks the static methods that are not private; given names, only those. */
    public Harness checkAll(Class<?> type, String... names) {
        Method[] methods = type.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::toString));
        for (Method method : methods) {
            int modifiers = method.getModifiers();
            if (Modifier.isStatic(modifiers) && !Modifier.isPrivate(modifiers)
                    && !method.isSynthetic() && !method.getName().equals("main")
                    && (names.length == 0 || List.of(names).contains(method.getName()))) {
                check(method);
            }
        }
        return this;
    }

    /** Loads and links what the method needs, and leaves no profile. */
    public void interpret(Method method) {
        method.setAccessible(true);
        new Trial(method);
    }

    public void check(Method method) {
        method.setAccessible(true);
        Trial trial = new Trial(method);
        for (int level : new int[] {1, 2, 4, 3}) {
            trial.runAt(level, "level " + level);
        }
        trial.runWithWholeProfile();
        trial.runWithNarrowProfile();
        trial.runWithConstants(1);
        trial.runWithConstants(method.getParameterCount());
    }

    public void require(boolean holds, String message) {
        if (!holds && failures.incrementAndGet() <= MOST_REPORTS) {
            System.out.println(message);
        }
    }

    public void requireEqual(Object expected, Object actual, String place) {
        require(expected.equals(actual), place + "\n  expected " + expected + "\n  but got  " + actual);
    }

    /** Prints "ok", or exits with 1 if anything differed. */
    public void finish() {
        System.out.println(failures.get() == 0 ? "ok" : failures + " failures");
        System.exit(failures.get() == 0 ? 0 : 1);
    }

    public static Method method(Class<?> type, String name) {
        return Arrays.stream(type.getDeclaredMethods()).filter(each -> each.getName().equals(name))
                .findFirst().orElseThrow();
    }

    private static Object callBound(Object[] arguments) throws Throwable {
        return (Object) BOUND_CALL.invokeExact(arguments);
    }

    private static Object copy(Object value) {
        if (value == null || !value.getClass().isArray()) {
            return value;
        }
        int length = Array.getLength(value);
        Object copy = Array.newInstance(value.getClass().getComponentType(), length);
        for (int i = 0; i < length; i++) {
            Array.set(copy, i, copy(Array.get(value, i)));
        }
        return copy;
    }

    private static String outcome(Method method, Object[] arguments, Object[] shown) {
        try {
            return Arrays.deepToString(new Object[] {method.invoke(null, arguments), shown});
        } catch (InvocationTargetException e) {
            return e.getCause() + " " + Arrays.deepToString(shown);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    /** Every combination of the parameters' values, or a seeded sample of them. */
    private List<Object[]> inputsFor(Class<?>[] types) {
        long combinations = 1;
        for (Class<?> type : types) {
            combinations *= values.get(type).length;
        }
        Random random = new Random(1);
        List<Object[]> inputs = new ArrayList<>();
        for (int i = 0; i < Math.min(combinations, MOST_INPUTS); i++) {
            long choice = combinations > MOST_INPUTS ? random.nextLong(combinations) : i;
            Object[] input = new Object[types.length];
            for (int k = 0; k < types.length; k++) {
                Object[] samples = values.get(types[k]);
                input[k] = samples[(int) (choice % samples.length)];
                choice /= samples.length;
            }
            inputs.add(input);
        }
        return inputs;
    }

    /** One method, with its inputs and what the interpreter made of them. */
    private final class Trial {
        private final Method method;
        private final List<Object[]> inputs;
        private final List<String> expected = new ArrayList<>();

        Trial(Method method) {
            this.method = method;
            inputs = inputsFor(method.getParameterTypes());
            inputs.forEach(input -> expected.add(run(input)));
        }

        private String run(Object[] input) {
            Object[] arguments = (Object[]) copy(input);
            return outcome(method, arguments, arguments);
        }

        private void fail(String message) {
            require(false, method + ": " + message);
        }

        private boolean agrees(int index, String actual, String stage) {
            boolean agrees = actual.equals(expected.get(index));
            if (!agrees) {
                fail(stage + ", for " + Arrays.deepToString(inputs.get(index))
                        + "\n  expected " + expected.get(index) + "\n  but got  " + actual);
            }
            return agrees;
        }

        /** A trap may have invalidated the code, so this comes before every call. */
        private boolean compile(Method target, int level) {
            boolean isCompiled = VM.getMethodCompilationLevel(target) == level
                    || VM.enqueueMethodForCompilation(target, level);
            if (!isCompiled) {
                fail("cannot be compiled at level " + level);
            }
            return isCompiled;
        }

        private void runInputs(int level, String stage) {
            int i = 0;
            while (i < inputs.size() && compile(method, level)
                    && agrees(i, run(inputs.get(i)), stage)) {
                i++;
            }
        }

        void runAt(int level, String stage) {
            Thread[] others = new Thread[threadCount - 1];
            Arrays.setAll(others, i -> new Thread(() -> runInputs(level, stage)));
            Arrays.stream(others).forEach(Thread::start);
            runInputs(level, stage);
            for (Thread other : others) {
                try {
                    other.join();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
        }

        private int[] trapCounts() {
            return Arrays.stream(forbiddenTraps)
                    .mapToInt(trap -> VM.getMethodTrapCount(method, trap))
                    .toArray();
        }

        /** The profile is that of the run at level 3. */
        void runWithWholeProfile() {
            int[] before = trapCounts();
            runAt(4, "level 4 with a profile");
            int[] after = trapCounts();
            for (int i = 0; i < after.length; i++) {
                if (after[i] != before[i]) {
                    fail("deoptimized for \"" + forbiddenTraps[i] + "\"");
                }
            }
        }

        /** The compiler prunes what one input does not need, and the others deoptimize. */
        void runWithNarrowProfile() {
            VM.clearMethodState(method);
            if (compile(method, 3)) {
                for (int i = 0; i < TRAINING_RUNS; i++) {
                    run(inputs.get(inputs.size() / 2));
                }
                runAt(4, "level 4 with a narrow profile");
            }
        }

        /** Inlines the method where its last `count` arguments are constants, to test folding. */
        void runWithConstants(int count) {
            int free = method.getParameterCount() - count;
            if (free < 0 || count == 0) {
                return;
            }
            Method caller = method(Harness.class, "callBound");
            VM.clearMethodState(method);
            VM.testSetForceInlineMethod(method, true);
            Random random = new Random(count);
            for (int round = 0; round < Math.min(inputs.size(), MOST_BOUND_INPUTS); round++) {
                int index =
                        inputs.size() > MOST_BOUND_INPUTS ? random.nextInt(inputs.size()) : round;
                Object[] arguments = (Object[]) copy(inputs.get(index));
                bind(arguments, free);
                VM.clearMethodState(caller);
                Object[] call = {Arrays.copyOf(arguments, free)};
                if (!compile(caller, 4)
                        || !agrees(index, outcome(caller, call, arguments), count + " constants")) {
                    return;
                }
            }
        }

        private void bind(Object[] arguments, int free) {
            try {
                MethodHandle target = MethodHandles.insertArguments(
                        MethodHandles.lookup().unreflect(method), free,
                        Arrays.copyOfRange(arguments, free, arguments.length));
                BOUND_SITE.setTarget(
                        target.asSpreader(Object[].class, free).asType(BOUND_SITE.type()));
            } catch (IllegalAccessException e) {
                throw new AssertionError(e);
            }
        }
    }
}
