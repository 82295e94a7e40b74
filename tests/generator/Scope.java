import java.util.ArrayList;
import java.util.List;

/** The variables at one place of a program, newest first. It never changes. */
record Scope(String kind, String name, Scope outer) {
    static final Scope EMPTY = new Scope("", "", null);

    List<String> variables(String wanted) {
        List<String> names = new ArrayList<>();
        for (Scope each = this; each != EMPTY; each = each.outer) {
            if (each.kind.equals(wanted)) names.add(each.name);
        }
        return names;
    }

    /** The scope that follows a part of the rule which `tree` applies. */
    Scope after(Grammar.Part part, Tree tree) {
        return switch (part.role()) {
            case DECLARE -> new Scope(part.word(), tree.name(part), this);
            case USE -> withoutOne(part.word());
            case HIDE -> onlyMembers();
            default -> this;
        };
    }

    private Scope withoutOne(String unwanted) {
        if (this == EMPTY) return this;
        return kind.equals(unwanted) ? outer : new Scope(kind, name, outer.withoutOne(unwanted));
    }

    private Scope onlyMembers() {
        if (this == EMPTY) return this;
        Scope rest = outer.onlyMembers();
        return Character.isUpperCase(kind.charAt(0)) ? new Scope(kind, name, rest) : rest;
    }
}
