/* A capture as one JSON object. It is written record by record, since there may be millions. */
#include "inspect/report/capture.h"
#include "inspect/report/capture/record.h"
#include "inspect/report/text.h"

#include <math.h>

/* Unlike text_json, keeps an empty string and NULs. */
static json_t *bytes_json(const char *bytes, size_t length)
{
    json_t *exact = json_stringn(bytes, length);
    g_autofree char *valid = exact ? NULL : g_utf8_make_valid(bytes, (gssize)length);
    return exact ? exact : json_string(valid);
}

/* What JSON has no number for is a string. */
static json_t *lane_json(const glass_capture_value *value, size_t lane)
{
    if (value->type == GLASS_CAPTURE_STRING)
        return bytes_json(value->data, value->count);
    const double real = glass_capture_real(value, lane);
    const json_int_t whole = (json_int_t)glass_capture_bits(value, lane);
    const bool is_real = value->type == GLASS_CAPTURE_FLOAT || value->type == GLASS_CAPTURE_DOUBLE;
    if (is_real && isfinite(real))
        return json_real(real);
    if (!is_real && value->type != GLASS_CAPTURE_POINTER && (whole < 0) == (real < 0))
        return json_integer(whole);
    g_autoptr(GString) text = g_string_new(NULL);
    append_lane(text, value, lane);
    return json_string(text->str);
}

static json_t *label_json(element_label label)
{
    if (!label.source)
        return json_null();
    g_autoptr(GString) text = g_string_new(NULL);
    append_label_block(text, label, label);
    return json_string(text->str);
}

/* A vector, or a row of a tile, is an array within the array. */
static void add_values(json_t *object, const printed *p)
{
    json_t *values = json_array(), *labels = json_array();
    const element_label *label = (const void *)p->labels->data;
    for (size_t v = 0; v < p->record.value_count; v++) {
        const glass_capture_value *value = &p->record.values[v];
        const size_t lanes = value_lanes(value), width = p->show ? p->show->columns : lanes;
        json_t *value_row = values, *label_row = labels;
        for (size_t lane = 0; lane < lanes; lane++) {
            if ((p->show || lanes > 1) && lane % width == 0) {
                json_array_append_new(values, value_row = json_array());
                json_array_append_new(labels, label_row = json_array());
            }
            json_array_append_new(value_row, lane_json(value, lane));
            json_array_append_new(label_row, label_json(*label++));
        }
    }
    json_object_set_new(object, "values", values);
    json_object_set_new(object, "labels", labels);
}

static json_t *printed_json(const printed *p)
{
    const glass_capture_record *r = &p->record;
    json_t *group = json_array(), *item = json_array(), *local = json_array();
    for (size_t d = 0; d < r->dimensions; d++) {
        json_array_append_new(group, json_integer(r->group[d]));
        json_array_append_new(item, json_integer((json_int_t)r->global[d]));
        json_array_append_new(local, json_integer(r->local[d]));
    }
    json_t *object = json_pack("{sI so so so sI so sI}", "launch", (json_int_t)p->launch_number, "group",
                               group, "item", item, "local_item", local, "sequence", (json_int_t)p->sequence,
                               "file", text_json(p->file), "line", (json_int_t)r->line);
    if (p->show) {
        json_object_set_new(object, "array", text_json(p->show->name));
        json_object_set_new(object, "pass", json_integer((json_int_t)p->pass + 1));
    } else {
        json_object_set_new(object, "text", bytes_json(p->text->str, p->text->len));
    }
    add_values(object, p);
    return object;
}

static json_t *launch_json(const spool_launch *launch)
{
    json_t *global = json_array(), *local = launch_has_groups(launch) ? json_array() : json_null();
    for (size_t d = 0; d < launch->dimensions; d++) {
        json_array_append_new(global, json_integer((json_int_t)launch->global[d]));
        if (launch_has_groups(launch))
            json_array_append_new(local, json_integer((json_int_t)launch->local[d]));
    }
    return json_pack("{so so so so sb sb sI}", "kernel", text_json(launch->kernel), "device",
                     text_json(launch->device), "global", global, "local", local, "finished",
                     launch->outcome == SPOOL_FINISHED, "rerun", launch->rerun, "dropped",
                     (json_int_t)launch->dropped);
}

static void write_value(FILE *stream, json_t *value, size_t flags)
{
    char *text = json_dumps(value, flags | JSON_ENSURE_ASCII);
    fputs(text, stream);
    free(text);
    json_decref(value);
}

static json_t *account_json(const capture_account *account)
{
    return json_pack("{sb sI so}", "complete", account->extent == CAPTURED_ALL, "dropped",
                     (json_int_t)account->dropped, "notes", text_json_extend(json_array(), account->notes));
}

bool capture_write_json(FILE *stream, const capture_run *run, const capture_account *account, GError **error)
{
    json_t *head = account_json(account), *launches = json_array();
    for (guint i = 0; i < run->launches->len; i++)
        json_array_append_new(launches, launch_json(g_ptr_array_index(run->launches, i)));
    json_object_set_new(head, "launches", launches);
    fputc('{', stream);
    write_value(stream, head, JSON_EMBED);
    fputs(",\n \"records\": [", stream);
    const char *separator = "\n  ";
    for (guint i = 0; i < run->launches->len; i++) {
        g_autoptr(walk) w = walk_open(run, i, error);
        if (!w)
            return false;
        for (const printed *p; !ferror(stream) && (p = walk_next(w)); separator = ",\n  ") {
            fputs(separator, stream);
            write_value(stream, printed_json(p), 0);
        }
    }
    fputs("]}\n", stream);
    return true;
}

static json_t *difference_json(const comparison *c)
{
    json_t *launches = json_array(), *records = json_array();
    for (size_t side = 0; side < SIDES; side++) {
        const GPtrArray *all = c->runs[side]->launches;
        json_array_append_new(launches, c->launch_index < all->len ? launch_json(all->pdata[c->launch_index])
                                                                   : json_null());
        json_array_append_new(records, c->records[side] ? printed_json(c->records[side]) : json_null());
    }
    return json_pack("{sI so so}", "launch", (json_int_t)c->launch_index + 1, "launches", launches, "records",
                     records);
}

void comparison_write_json(FILE *stream, const comparison *c, const capture_account *account)
{
    json_t *object = account_json(account);
    json_object_set_new(object, "same", c ? json_boolean(!c->differs) : json_null());
    json_object_set_new(object, "agreeing", c ? json_integer((json_int_t)c->agreeing) : json_null());
    json_object_set_new(object, "difference", c && c->differs ? difference_json(c) : json_null());
    write_value(stream, object, JSON_INDENT(2));
    fputc('\n', stream);
}
