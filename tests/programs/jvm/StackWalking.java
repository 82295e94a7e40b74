import static java.lang.StackWalker.Option.RETAIN_CLASS_REFERENCE;
import static java.lang.StackWalker.Option.SHOW_HIDDEN_FRAMES;
import static java.lang.StackWalker.Option.SHOW_REFLECT_FRAMES;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CountDownLatch;

/** StackWalker, callers and other threads' stacks see through reflection, handles and lambdas. */
public class StackWalking {
    static class Callee {
        static void printCaller() {
            System.out.println(StackWalker.getInstance(RETAIN_CLASS_REFERENCE).getCallerClass());
        }
    }

    static void printFrames() {
        StackWalker.getInstance(RETAIN_CLASS_REFERENCE).forEach(frame -> System.out.println(
                frame + " " + frame.getMethodType() + " " + frame.getByteCodeIndex()));
        long plain = StackWalker.getInstance().walk(frames -> frames.count());
        long reflective = StackWalker.getInstance(SHOW_REFLECT_FRAMES).walk(frames -> frames.count());
        long all = StackWalker.getInstance(SHOW_HIDDEN_FRAMES).walk(frames -> frames.count());
        System.out.println(plain + " plain, " + reflective + " with reflection, " + all + " in all");
    }

    /** Deep enough for many batches, with collections between them. */
    static long countFrom(int depth) {
        if (depth > 0) return countFrom(depth - 1);
        int[] seen = {0};
        return StackWalker.getInstance().walk(frames -> frames.filter(frame -> {
            if (seen[0]++ % 200 == 0) System.gc();
            return frame.getMethodName().equals("countFrom");
        }).count());
    }

    static void otherThread() throws InterruptedException {
        CountDownLatch finish = new CountDownLatch(1);
        Thread other = new Thread(() -> {
            try {
                finish.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        System.out.println("new: " + other.getStackTrace().length);
        other.start();
        while (other.getState() != Thread.State.WAITING) Thread.yield();
        for (StackTraceElement frame : Thread.getAllStackTraces().get(other))
            System.out.println(frame.getClassName().replaceAll("Lambda.*", "") + "." + frame.getMethodName() + ":"
                    + frame.getLineNumber() + " in " + frame.getModuleName());
        finish.countDown();
        other.join();
        System.out.println("ended: " + other.getStackTrace().length);
    }

    public static void main(String[] arguments) throws Throwable {
        Runnable lambda = () -> printFrames();
        lambda.run();
        StackWalking.class.getDeclaredMethod("printFrames").invoke(null);
        Callee.printCaller();
        Callee.class.getDeclaredMethod("printCaller").invoke(null);
        MethodHandles.lookup()
                .findStatic(Callee.class, "printCaller", MethodType.methodType(void.class))
                .invokeExact();
        System.out.println(countFrom(700));
        otherThread();
    }
}
