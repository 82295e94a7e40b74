/* The parts of the table behind java.lang.management. management.c assembles it; the order of its
 * slots, the numbers and the layouts of structs are libmanagement's. */
#pragma once

#include "jdk/binding.h"

/* management_threads.c. A thread's id is Thread.getId, or 0 for the caller. Answers about an
 * unknown thread are -1 or null. */
jint management_thread_info(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray infos);
jobjectArray management_dump_threads(JNIEnv *env, jlongArray ids, jboolean monitors,
                                     jboolean synchronizers, jint max_depth);
jobjectArray management_find_deadlocks(JNIEnv *env, jboolean monitors_only);
jobjectArray management_find_monitor_deadlocks(JNIEnv *env);
jlong management_allocated_bytes(JNIEnv *env, jlong id);
void management_allocated_bytes_of_each(JNIEnv *env, jlongArray ids, jlongArray results);
jlong management_total_allocated_bytes(JNIEnv *env);
jlong management_processor_time(JNIEnv *env, jlong id, jboolean with_system_time);
void management_processor_time_of_each(JNIEnv *env, jlongArray ids, jlongArray results,
                                       jboolean with_system_time);

/* management_memory.c */
jobjectArray management_pools(JNIEnv *env, jobject collector);
jobjectArray management_collectors(JNIEnv *env, jobject pool);
jobject management_memory_usage(JNIEnv *env, jboolean of_heap);
jobject management_pool_usage(JNIEnv *env, jobject pool);
jobject management_peak_pool_usage(JNIEnv *env, jobject pool);
void management_reset_peak_pool_usage(JNIEnv *env, jobject pool);
jlong management_collection_count(JNIEnv *env, jobject collector);
jlong management_collection_milliseconds(JNIEnv *env, jobject collector);
jobject management_pool_usage_after_collection(JNIEnv *env, jobject pool);

/* management_collections.c */
struct collection_report;
void management_last_collection(JNIEnv *env, jobject collector, struct collection_report *report);
void management_set_notifying(JNIEnv *env, jobject collector, jboolean notifies);

/* management_flags.c */
struct flag_record;
jint management_flag_count(void);
jobjectArray management_flag_names(JNIEnv *env);
jint management_flags(JNIEnv *env, jobjectArray names, struct flag_record *records, jint count);
