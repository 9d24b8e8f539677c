// The module angara._core, which only the package calls.

#include <pthread.h>

#include "angara/log_buffer.h"
#include "angara/version.h"
#include "functions.h"

namespace angara::python {
namespace {

/// Its arguments are the kind of the error and its message.
nb::handle failure_type;
std::atomic<LogLevel> wanted_level = LogLevel::notice;

/// It is never destroyed. A fork gets a new one, since a thread of its parent may have held the lock.
LogBuffer* log_buffer = nullptr;

void renew_log_buffer() { log_buffer = new LogBuffer; }

[[noreturn]] void raise_failure(const nb::object& kind, std::string_view message) {
    PyErr_SetObject(failure_type.ptr(), nb::make_tuple(kind, text_object(message)).ptr());
    throw nb::python_error();
}

nb::object take_log() {
    nb::list messages;
    for (const LogMessage& message : log_buffer->take())
        messages.append(nb::make_tuple(static_cast<int>(message.level), text_object(message.text)));
    return messages;
}

void bind_process(Module& module) {
    using SharedTask = const std::shared_ptr<Task>&;
    module.handle<std::shared_ptr<Task>>();
    module.quick(
        "task_descriptor", +[](SharedTask task) { return task->descriptor(); });
    module.quick(
        "task_result", +[](SharedTask task) { return task->result(); });
    module.quick(
        "task_fraction", +[](SharedTask task) { return task->fraction.load(); });
    module.quick(
        "task_preview", +[](SharedTask task) { return task->take_preview(); });
    module.quick(
        "task_cancel", +[](SharedTask task) { task->is_cancelled = true; });

    module.quick(
        "version", +[] { return std::string{version()}; });
    module.quick("refuse_after_fork", refuse_after_fork);
    module.quick("take_log", take_log);
    module.quick(
        "set_log_level", +[](int level) { wanted_level = static_cast<LogLevel>(level); });
    module.quick("checked_member", checked_member);
    module.quick("describe_records", describe_records);
}

} // namespace

LogCallback log_callback() { return log_buffer->callback(); }
LogLevel log_level() { return wanted_level; }

void Module::add(const char* name, std::size_t count,
                 const std::function<nb::object(const std::vector<Value>&)>& call) {
    module_.def(name, [=](const nb::dict& given) {
        try {
            const Value arguments{given};
            const std::vector<Value> values = arguments.entries("a dict");
            if (values.size() != count) throw Error{ErrorKind::internal, std::string{name} + " takes other arguments"};
            return call(values);
        } catch (const WrongType& error) {
            raise_failure(text_object("type"), error.what());
        } catch (const Error& error) {
            raise_failure(write(error.kind()), error.what());
        } catch (const std::bad_alloc&) {
            raise_failure(text_object("memory"), "the host is out of memory");
        } catch (const nb::python_error&) {
            throw;
        } catch (const std::exception& error) {
            raise_failure(write(ErrorKind::internal), error.what());
        }
    });
}

} // namespace angara::python

NB_MODULE(_core, core) {
    using namespace angara::python;
    // A daemon thread may hold handles to the end.
    nb::set_leak_warnings(false);
    failure_type = PyErr_NewException("angara._core.Failure", nullptr, nullptr);
    core.attr("Failure") = failure_type;

    renew_log_buffer();
    ::pthread_atfork(nullptr, nullptr, renew_log_buffer);

    Module module{core};
    for (const auto bind : {bind_process, bind_materials, bind_scenes, bind_refinement, bind_volumes, bind_rendering,
                            bind_jobs, bind_datasets, bind_arrangements, bind_reports})
        bind(module);
    Py_AtExit(prepare_exit);
}
