#include "common/error.h"

GQuark earshot_error_quark(void) {
    return g_quark_from_static_string("earshot-error");
}
