/* Shared by the native half of JniFunctions.java. Each native prints what it observes. */
#pragma once

#include <jni.h>
#include <stdio.h>

#define UNUSED __attribute__((unused))
#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define NATIVE(result, name, ...)                                                       \
    JNIEXPORT result Java_JniFunctions_##name(UNUSED JNIEnv *env, UNUSED jclass driver, \
                                              ##__VA_ARGS__)

/* Print an expression and its value, or the exception that it left pending, which they clear. */
#define SHOW(expression) show_number(env, #expression, (long double)(expression))
#define SHOW_OBJECT(expression) show_object(env, #expression, expression)
#define SHOW_OUTCOME(expression) (expression, show_object(env, #expression, NULL))

void show_number(JNIEnv *env, const char *label, long double value);
void show_object(JNIEnv *env, const char *label, jobject value);
/* Runs System.gc. */
void collect(JNIEnv *env);
