/* Which combinations of access flags are legal (sections 4.1, 4.5 and 4.6). Old versions are
 * excused from the rules that the compilers of their time broke. */
#include "classfile/parser.h"

enum {
    VISIBILITY = ACCESS_PUBLIC | ACCESS_PRIVATE | ACCESS_PROTECTED,
    CLASS_FLAGS = ACCESS_PUBLIC | ACCESS_FINAL | ACCESS_SUPER | ACCESS_INTERFACE | ACCESS_ABSTRACT |
                  ACCESS_SYNTHETIC | ACCESS_ANNOTATION | ACCESS_ENUM,
    FIELD_FLAGS = VISIBILITY | ACCESS_STATIC | ACCESS_FINAL | ACCESS_VOLATILE | ACCESS_TRANSIENT |
                  ACCESS_SYNTHETIC | ACCESS_ENUM,
    METHOD_FLAGS = VISIBILITY | ACCESS_STATIC | ACCESS_FINAL | ACCESS_SYNCHRONIZED | ACCESS_BRIDGE |
                   ACCESS_VARARGS | ACCESS_NATIVE | ACCESS_ABSTRACT | ACCESS_STRICT |
                   ACCESS_SYNTHETIC,
};

static bool has_all(unsigned access, unsigned flags)
{
    return (access & flags) == flags;
}

static bool has_one_visibility_at_most(unsigned access)
{
    unsigned visibility = access & VISIBILITY;
    return !(visibility & (visibility - 1));
}

static unsigned since_java_5(const struct parser *parser, unsigned flags)
{
    return version_is_at_least(parser, VERSION_JAVA_5) ? flags : 0;
}

/* The flag lost its meaning when all floating point became strict. */
static unsigned strict_flag(const struct parser *parser)
{
    return version_is_at_least(parser, VERSION_JAVA_17) ? 0 : ACCESS_STRICT;
}

static bool is_legal_for_class(const struct parser *parser, unsigned access)
{
    if (has_all(access, ACCESS_ABSTRACT | ACCESS_FINAL))
        return false;
    if (!(access & ACCESS_INTERFACE))
        return !(access & since_java_5(parser, ACCESS_ANNOTATION));
    return access & ACCESS_ABSTRACT && !(access & since_java_5(parser, ACCESS_SUPER | ACCESS_ENUM));
}

uint16_t take_class_access(struct parser *parser)
{
    uint16_t access = take_u2(parser);
    if (access & ACCESS_MODULE && version_is_at_least(parser, VERSION_JAVA_9))
        refuse_with(parser, "java/lang/NoClassDefFoundError",
                    "%s is not a class because access_flag ACC_MODULE is set", parser->class_name);
    access &= CLASS_FLAGS;
    if (access & ACCESS_INTERFACE && !version_is_at_least(parser, VERSION_JAVA_6))
        access |= ACCESS_ABSTRACT;
    if (!parser->trusted && !is_legal_for_class(parser, access))
        refuse_with(parser, CLASS_FORMAT_ERROR, "Illegal class modifiers in class %s: 0x%X",
                    parser->class_name, access);
    return access;
}

static bool is_legal_for_field(const struct parser *parser, unsigned access)
{
    if (!has_one_visibility_at_most(access) || has_all(access, ACCESS_FINAL | ACCESS_VOLATILE))
        return false;
    return !(parser->file->access & ACCESS_INTERFACE) ||
           (has_all(access, ACCESS_PUBLIC | ACCESS_STATIC | ACCESS_FINAL) &&
            !(access & (ACCESS_TRANSIENT | since_java_5(parser, ACCESS_ENUM))));
}

uint16_t take_field_access(struct parser *parser)
{
    uint16_t access = take_u2(parser) & FIELD_FLAGS;
    if (!parser->trusted && !is_legal_for_field(parser, access))
        refuse_with(parser, CLASS_FORMAT_ERROR, "Illegal field modifiers in class %s: 0x%X",
                    parser->class_name, access);
    return access;
}

static bool suits_interface(const struct parser *parser, unsigned access)
{
    if (!version_is_at_least(parser, VERSION_JAVA_8))
        return has_all(access, ACCESS_PUBLIC | ACCESS_ABSTRACT);
    return access & (ACCESS_PUBLIC | ACCESS_PRIVATE) &&
           !(access & (ACCESS_FINAL | ACCESS_SYNCHRONIZED | ACCESS_NATIVE));
}

static bool is_legal_for_method(const struct parser *parser, unsigned access, bool is_constructor)
{
    unsigned needs_body = ACCESS_PRIVATE | ACCESS_STATIC | ACCESS_FINAL | ACCESS_NATIVE |
                          since_java_5(parser, ACCESS_SYNCHRONIZED | strict_flag(parser));
    unsigned not_for_constructors = ACCESS_STATIC | ACCESS_FINAL | ACCESS_SYNCHRONIZED |
                                    ACCESS_NATIVE | ACCESS_ABSTRACT |
                                    since_java_5(parser, ACCESS_BRIDGE);
    if (!has_one_visibility_at_most(access) || (access & ACCESS_ABSTRACT && access & needs_body))
        return false;
    if (parser->file->access & ACCESS_INTERFACE)
        return suits_interface(parser, access);
    return !is_constructor || !(access & not_for_constructors);
}

uint16_t method_access(struct parser *parser, uint16_t access, const struct symbol *name)
{
    access &= METHOD_FLAGS;
    if (name == SYMBOL("<clinit>")) {
        if (!version_is_at_least(parser, VERSION_JAVA_7))
            return ACCESS_STATIC;
        REQUIRE(parser, access & ACCESS_STATIC, "Method <clinit> is not static");
        return (uint16_t)(access & (ACCESS_STATIC | strict_flag(parser)));
    }
    if (parser->trusted)
        return access;
    bool is_constructor = name == SYMBOL("<init>");
    if (!is_legal_for_method(parser, access, is_constructor))
        refuse_with(parser, CLASS_FORMAT_ERROR, "Method %s in class %s has illegal modifiers: 0x%X",
                    name->text, parser->class_name, access);
    REQUIRE(parser, !is_constructor || !(parser->file->access & ACCESS_INTERFACE),
            "Interface cannot have a method named <init>");
    return access;
}
