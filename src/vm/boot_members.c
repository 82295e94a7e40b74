/* Recognizing classes and methods of the JDK by name. */
#include "vm/boot_members.h"
#include "vm/loader.h"

bool extends_boot_class(const struct class *class, const struct symbol *name)
{
    while (class && !is_boot_class(class, name))
        class = class->super;
    return class;
}

bool is_boot_method(const struct method *method, const struct symbol *class_name,
                    const struct symbol *name)
{
    return method->name == name && is_boot_class(method->holder, class_name);
}

bool method_is_call_carrier(const struct method *method)
{
    return method->annotations & ANNOTATION_LAMBDA_FORM ||
           is_boot_method(method, SYMBOL("java/lang/reflect/Method"), SYMBOL("invoke")) ||
           extends_boot_class(method->holder, SYMBOL("jdk/internal/reflect/MethodAccessorImpl"));
}
