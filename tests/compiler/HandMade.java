import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Bytecode that javac never makes: irreducible loops, odd locking, and unusual stores. */
public final class HandMade {
    private static final Harness HARNESS = new Harness().withValues(Number.class, 1, 2L);
    private static int classCount;

    /** Instructions are separated by commas, and "name:" is a label. */
    private static Method assemble(String name, String descriptor, String code) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        String owner = "Made" + classCount++;
        writer.visit(V1_5, ACC_PUBLIC, owner, null, "java/lang/Object", null);
        writer.visitField(ACC_STATIC | ACC_FINAL, "fixed", "I", null, null);
        MethodVisitor method = writer.visitMethod(ACC_STATIC, name, descriptor, null, null);
        Map<String, Label> labels = new HashMap<>();
        for (String instruction : code.strip().split(",\\s*")) {
            String[] words = instruction.split(" ");
            if (instruction.endsWith(":")) {
                method.visitLabel(labels.computeIfAbsent(instruction, unused -> new Label()));
                continue;
            }
            int opcode = Opcodes.class.getField(words[0].toUpperCase()).getInt(null);
            if (opcode == NEWARRAY) {
                method.visitIntInsn(opcode, T_INT);
            } else if (opcode == GETSTATIC || opcode == PUTSTATIC) {
                method.visitFieldInsn(opcode, owner, words[1], "I");
            } else if (words.length == 1) {
                method.visitInsn(opcode);
            } else if (opcode == IINC) {
                method.visitIincInsn(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
            } else if (Character.isDigit(words[1].charAt(0))) {
                method.visitVarInsn(opcode, Integer.parseInt(words[1]));
            } else {
                method.visitJumpInsn(opcode, labels.computeIfAbsent(words[1] + ":", unused -> new Label()));
            }
        }
        method.visitMaxs(0, 0);
        return Harness.method(MethodHandles.lookup().defineClass(writer.toByteArray()), name);
    }

    private static void compiles(String name, String descriptor, String code) throws Exception {
        HARNESS.check(assemble(name, descriptor, code));
    }

    private static void isLeftToTheInterpreter(String name, String code) throws Exception {
        Method method = assemble(name, "(Ljava/lang/Object;Z)V", code);
        HARNESS.requireEqual("unbalanced locks", Graphs.rejection(method, null, ""), name);
    }

    /** Blocks that jump anywhere while local 0, which is fuel, lasts. */
    private static String tangle(Random random) {
        String[] work = {
            "iinc 2 3", "iload 2, iload 3, ixor, istore 3", "iload 3, iconst_3, imul, istore 2",
            "iload 2, iload 3, istore 2, istore 3", "aload 1, iconst_1, iload 2, iastore",
            "aload 1, iconst_1, iaload, iload 3, iadd, istore 3",
            "aload 1, iload 2, iconst_3, iand, iaload, istore 3", "iconst_2, newarray, astore 1"};
        int blocks = 3 + random.nextInt(6);
        StringBuilder code = new StringBuilder("iconst_1, istore 2, iload 0, istore 3, ");
        for (int i = 0; i < blocks; i++) {
            code.append("b%d:, iinc 0 -1, iload 0, iflt end, %s, iload %d, iconst_%d, iand, ifeq b%d, ".formatted(
                    i, work[random.nextInt(work.length)], random.nextInt(2) * 3, 1 + random.nextInt(5),
                    random.nextInt(blocks)));
        }
        return code + "goto b" + random.nextInt(blocks) + ", end:, iload 2, iload 3, isub, ireturn";
    }

    public static void main(String[] arguments) throws Exception {
        compiles("loopWithTwoEntries", "(BZ)I", """
                iconst_1, istore 2, iload 1, ifne second,
                first:, iload 2, iconst_3, imul, istore 2,
                second:, iinc 2 1, iinc 0 -1, iload 0, ifgt first, iload 2, ireturn""");
        compiles("jumpIntoAnInnerLoop", "(BZ)I", """
                iconst_0, istore 2, iconst_2, istore 3, iload 1, ifne inside,
                outer:, iconst_3, istore 3,
                inner:, iinc 2 7,
                inside:, iload 2, iload 0, ixor, istore 2, iinc 3 -1, iload 3, ifgt inner,
                iinc 0 -9, iload 0, ifgt outer, iload 2, ireturn""");
        compiles("threeWayTangleOverAnArray", "([IB)I", """
                iconst_0, istore 2, iload 1, ifeq b, iload 1, iflt c,
                a:, iinc 2 1, aload 0, iload 2, iaload, iflt c,
                b:, aload 0, iload 2, iaload, iconst_1, iand, ifeq a,
                c:, iinc 2 1, iload 2, iconst_5, if_icmplt b, iload 2, ireturn""");
        for (int seed = 0; seed < (arguments.length > 0 ? Integer.parseInt(arguments[0]) : 25); seed++) {
            compiles("tangle" + seed, "(B[I)I", tangle(new Random(seed)));
        }
        compiles("loopCarriesTheOperandStack", "(B)I", """
                iconst_1, again:, iconst_3, imul, iinc 0 -1, iload 0, ifgt again, ireturn""");
        compiles("tangleWithinALock", "(Ljava/lang/Object;BZ)I", """
                aload 0, monitorenter, iload 2, ifne second,
                first:, iinc 1 -2,
                second:, iinc 1 -1, iload 1, ifgt first, aload 0, monitorexit, iload 1, ireturn""");
        compiles("unlockingOutOfOrder", "(Ljava/lang/Number;Ljava/lang/Number;)V", """
                aload 0, monitorenter, aload 1, monitorenter,
                aload 0, monitorexit, aload 1, monitorexit, return""");
        compiles("unlockingAnotherObject", "(Ljava/lang/Object;Ljava/lang/Object;)V",
                "aload 0, monitorenter, aload 1, monitorexit, return");

        for (String[] kind : new String[][] {{"Z", "b"}, {"B", "b"}, {"C", "c"}, {"S", "s"}}) {
            compiles("storeTruncates", "([" + kind[0] + "I)I",
                    "aload 0, iconst_0, iload 1, ?astore, aload 0, iconst_0, ?aload, ireturn".replace("?", kind[1]));
            compiles("resultTruncates", "(I)" + kind[0], "iload 0, ireturn");
        }

        compiles("oldClassWritesItsFinalField", "(I)I", "iload 0, putstatic fixed, getstatic fixed, ireturn");

        isLeftToTheInterpreter("returnsLocked", "aload 0, monitorenter, return");
        isLeftToTheInterpreter("unlocksWithoutLocking", "aload 0, monitorexit, return");
        isLeftToTheInterpreter("locksOnOnePath",
                "iload 1, ifeq join, aload 0, monitorenter, join:, aload 0, monitorexit, return");
        isLeftToTheInterpreter("locksInEachIteration",
                "again:, aload 0, monitorenter, iload 1, ifne again, aload 0, monitorexit, return");
        HARNESS.finish();
    }
}
