/* The C interface between Simweft and the plug-in that calls an RTI. One record serves for calls, for their
 * results and for callbacks. What the plug-in hands out lasts until the next call on the same ambassador. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* NOLINTBEGIN(modernize-*, performance-enum-size) */

/* Each takes the members of the record that the same function of RtiLink takes. */
enum SimweftService {
  simweft_connect,
  /* These two have the federation as `name`, the federate as `tag`, and the modules' paths as `data`. */
  simweft_create,
  simweft_join,
  simweft_resign,
  simweft_destroy,
  /* These four, and simweft_register_object, give their result as `object`. */
  simweft_object_class,
  simweft_attribute,
  simweft_interaction_class,
  simweft_parameter,
  simweft_publish_objects,
  simweft_subscribe_objects,
  simweft_publish_interactions,
  simweft_subscribe_interactions,
  simweft_reserve_name,
  simweft_register_object,
  simweft_update,
  simweft_delete_object,
  simweft_request_values,
  /* These two change to timestamp order: the attributes in `data` of `object`, and the class `subject`. */
  simweft_order_attributes,
  simweft_order_interactions,
  simweft_send,
  simweft_register_point,
  simweft_achieve_point,
  simweft_find_federate,
  simweft_regulate,
  simweft_constrain,
  simweft_request_tar,
  simweft_request_nmr,
  /* Its status is simweft_missing where the RTI has no way to do it. */
  simweft_call_roll,
  /* Waits for up to `real` seconds. `what` becomes a SimweftCallback. */
  simweft_poll
};

/* As Event::What. */
enum SimweftCallback {
  simweft_no_callback = -1,
  simweft_discovered,
  simweft_reflected,
  simweft_removed,
  simweft_values_wanted,
  simweft_received,
  simweft_name_reserved,
  simweft_name_refused,
  simweft_point_registered,
  simweft_point_refused,
  simweft_point_announced,
  simweft_synchronised,
  simweft_regulating,
  simweft_constrained,
  simweft_granted,
  simweft_roll_answered
};

/* Unless a call is done, `name` holds the RTI's words. */
enum SimweftStatus {
  simweft_done,
  simweft_failed,
  /* The federation exists or has federates, or the federate's name is in use. */
  simweft_taken,
  /* There is no such federation or federate. */
  simweft_missing
};

enum SimweftTimeType { simweft_untimed, simweft_integer_time, simweft_real_time };

struct SimweftBytes {
  const char* data;
  size_t size;
};

struct SimweftDatum {
  uint32_t field;
  struct SimweftBytes bytes;
};

struct SimweftRecord {
  int what;
  uint32_t subject;
  uint32_t object;
  /* In UTF-8. */
  struct SimweftBytes name;
  struct SimweftBytes tag;
  const struct SimweftDatum* data;
  size_t count;
  int time_type;
  int64_t integer;
  double real;
};

/* The number in the names is that of this interface. `*ambassador` starts as null, and simweft_connect sets
 * it. */
#ifdef __cplusplus
extern "C" {
#endif
__attribute__((visibility("default"))) int simweft_rti2_call(void** ambassador, struct SimweftRecord* record);
__attribute__((visibility("default"))) void simweft_rti2_close(void* ambassador);
#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*, performance-enum-size) */
