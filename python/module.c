/* glassmm._native. It takes arrays through the buffer protocol, and so is tied to no version of numpy. */
#include "stack.h"

static PyObject *is_usable(PyObject *Py_UNUSED(module), PyObject *array)
{
    Py_buffer view;
    if (PyObject_GetBuffer(array, &view, PyBUF_RECORDS_RO) != 0)
        return NULL;
    const bool usable = stack_is_usable(&view);
    PyBuffer_Release(&view);
    return PyBool_FromLong(usable);
}

static PyObject *multiply_views(const Py_buffer views[OPERANDS])
{
    if (!stacks_conform(views))
        return PyErr_Format(PyExc_ValueError, "the arrays' types, shapes or strides do not make a product");
    PyThreadState *thread = PyEval_SaveThread();
    const glass_status status = stacks_multiply(views);
    PyEval_RestoreThread(thread);
    if (status != GLASS_OK)
        return PyErr_Format(status == GLASS_NO_MEMORY ? PyExc_MemoryError : PyExc_ValueError, "%s",
                            glass_status_text(status));
    return Py_NewRef(Py_None);
}

static PyObject *multiply(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *arrays[OPERANDS];
    if (!PyArg_UnpackTuple(arguments, "multiply", OPERANDS, OPERANDS, &arrays[A], &arrays[B], &arrays[C]))
        return NULL;
    Py_buffer views[OPERANDS];
    int held = 0;
    while (held < OPERANDS &&
           PyObject_GetBuffer(arrays[held], &views[held], held == C ? PyBUF_RECORDS : PyBUF_RECORDS_RO) == 0)
        held++;
    PyObject *result = held == OPERANDS ? multiply_views(views) : NULL;
    while (held)
        PyBuffer_Release(&views[--held]);
    return result;
}

static int add_version(PyObject *module)
{
    return PyModule_AddStringConstant(module, "version", glass_version());
}

static PyMethodDef functions[] = {
    {"is_usable", is_usable, METH_O, "Whether multiply() can take this stack of matrices where it lies."},
    {"multiply", multiply, METH_VARARGS, "Sets c to a @ b. c must overlap neither."},
    {0},
};

static PyModuleDef_Slot slots[] = {{Py_mod_exec, (void *)add_version}, {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "glassmm._native", .m_methods = functions,
                                 .m_slots = slots};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) { return PyModuleDef_Init(&definition); }
