import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** One application of a rule, with what was chosen for its symbols and variables. */
final class Tree {
    private static final String HEADER = """
            package generated;

            import java.util.*;
            import java.util.function.*;

            """;

    final Grammar.Rule rule;
    final List<Tree> children = new ArrayList<>();
    final List<String> variables = new ArrayList<>();
    private final int id;

    Tree(Grammar.Rule rule, int id) {
        this.rule = rule;
        this.id = id;
    }

    String name(Grammar.Part part) {
        return "v" + id + (char) ('a' + part.number());
    }

    /** This tree and all below it, parents first. */
    List<Tree> descendants() {
        List<Tree> all = new ArrayList<>(List.of(this));
        for (int i = 0; i < all.size(); i++) all.addAll(all.get(i).children);
        return all;
    }

    /** A copy in which the keys have given way to their values. */
    Tree with(Map<Tree, Tree> replacements) {
        if (replacements.containsKey(this)) return replacements.get(this).with(replacements);
        Tree copy = new Tree(rule, id);
        copy.variables.addAll(variables);
        for (Tree child : children) copy.children.add(child.with(replacements));
        return copy;
    }

    /** Null if shrinking has taken away a variable that is still needed. */
    String source(String className) {
        StringBuilder text = new StringBuilder("public final class " + className + " extends Support {");
        return write(text, Scope.EMPTY) ? HEADER + layOut(text.append('}')) : null;
    }

    private boolean write(StringBuilder text, Scope scope) {
        Iterator<Tree> nextChild = children.iterator();
        Iterator<String> nextVariable = variables.iterator();
        for (Grammar.Part part : rule.parts()) {
            switch (part.role()) {
                case TEXT -> text.append(part.word());
                case NAME -> text.append(name(part));
                case SYMBOL -> {
                    if (!nextChild.next().write(text, scope)) return false;
                }
                case VARIABLE, NEWEST -> {
                    String variable = nextVariable.next();
                    if (!scope.variables(part.word()).contains(variable)) return false;
                    text.append(variable);
                }
                case NEEDS -> {
                    if (scope.variables(part.word()).isEmpty()) return false;
                }
                default -> scope = scope.after(part, this);
            }
        }
        return true;
    }

    /** Gives each statement a line, and indents it. */
    private static String layOut(CharSequence text) {
        StringBuilder lines = new StringBuilder();
        int start = 0, braces = 0, parentheses = 0;
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            if (letter == '(') parentheses++;
            if (letter == ')') parentheses--;
            if (parentheses > 0 || ";{}".indexOf(letter) < 0) continue;
            if (letter == '}') braces--;
            lines.append("    ".repeat(braces)).append(text.subSequence(start, i + 1).toString().strip()).append('\n');
            if (letter == '{') braces++;
            start = i + 1;
        }
        return lines.toString();
    }
}
