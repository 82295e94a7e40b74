import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A weighted grammar with scoped variables, read from a file.
 *
 * <p>A line "symbol share" starts a symbol; its share says how much of a program's size it gets,
 * relative to its siblings, and 0 is no limit. Each indented line is a weight and a rule, the simplest first. A line
 * "symbol : a b c" is short for rules of one word each. In a rule:
 *
 * <pre>
 * $symbol          expands the symbol
 * %1               a fresh name, the same throughout the rule
 * [[kind 1]]       makes that name a variable of this kind, for the rest of the rule
 * &#64;kind            one of the variables of that kind; the rule applies only if there is one
 * &#64;&#64;kind           the newest of them
 * [[needs kind]]   the same condition, with no text
 * [[use kind]]     the same, and forgets one such variable
 * [[hide]]         forgets all variables, except those whose kind starts with a capital
 * </pre>
 */
final class Grammar {
    enum Role { TEXT, SYMBOL, NAME, VARIABLE, NEWEST, NEEDS, USE, HIDE, DECLARE }

    record Part(Role role, String word, int number) {
        boolean isVariable() {
            return role == Role.VARIABLE || role == Role.NEWEST;
        }
    }

    record Rule(Symbol symbol, int weight, List<Part> parts) {}

    record Symbol(String name, int share, List<Rule> rules) {}

    private static final Pattern SPECIAL = Pattern.compile("(\\$|@@?)\\w+|%\\d|\\[\\[[\\w ]+]]");

    final Map<String, Symbol> symbols = new LinkedHashMap<>();

    Grammar(Path file) throws IOException {
        Symbol current = null;
        for (String line : Files.readAllLines(file)) {
            if (line.isBlank() || line.startsWith("#")) continue;
            String[] words = (line.strip() + " ").split(" ", 2);
            String rest = words[1].strip();
            if (line.startsWith(" ")) {
                current.rules.add(new Rule(current, Integer.parseInt(words[0]), parse(rest)));
                continue;
            }
            boolean isShort = rest.startsWith(":");
            current = new Symbol(words[0], isShort ? 0 : Integer.parseInt(rest), new ArrayList<>());
            symbols.put(current.name, current);
            if (isShort) {
                for (String word : rest.substring(2).split(" ")) current.rules.add(new Rule(current, 1, parse(word)));
            }
        }
    }

    private static List<Part> parse(String rule) {
        List<Part> parts = new ArrayList<>();
        int end = 0;
        for (Matcher matcher = SPECIAL.matcher(rule); matcher.find(); end = matcher.end()) {
            parts.add(new Part(Role.TEXT, rule.substring(end, matcher.start()), 0));
            parts.add(parseSpecial(matcher.group()));
        }
        parts.add(new Part(Role.TEXT, rule.substring(end), 0));
        return parts;
    }

    private static Part parseSpecial(String text) {
        String rest = text.substring(1);
        if (text.startsWith("$")) return new Part(Role.SYMBOL, rest, 0);
        if (text.startsWith("@@")) return new Part(Role.NEWEST, text.substring(2), 0);
        if (text.startsWith("@")) return new Part(Role.VARIABLE, rest, 0);
        if (text.startsWith("%")) return new Part(Role.NAME, "", Integer.parseInt(rest));
        String[] words = text.substring(2, text.length() - 2).split(" ");
        return switch (words[0]) {
            case "hide" -> new Part(Role.HIDE, "", 0);
            case "needs" -> new Part(Role.NEEDS, words[1], 0);
            case "use" -> new Part(Role.USE, words[1], 0);
            default -> new Part(Role.DECLARE, words[0], Integer.parseInt(words[1]));
        };
    }
}
