// Functions for Python. Each takes one dict, whose values are its arguments in their order, and whose keys name them in
// errors.
#pragma once

#include <tuple>

#include "angara/session.h"
#include "process.h"
#include "records.h"
#include "task.h"

namespace angara::python {

/// A C++ object that Python only passes around.
template <typename Held>
struct Handle {
    Held held;
};

/// The name of the package's class around a handle.
template <typename Held>
inline constexpr const char* handle_name = nullptr;

/// Python's copies of a scene share it, as do the tasks that read it. An edit first makes it its own.
using SharedScene = std::shared_ptr<Scene>;

template <>
inline constexpr const char* handle_name<Bitmap> = "Bitmap";
template <>
inline constexpr const char* handle_name<IesProfile> = "IesProfile";
template <>
inline constexpr const char* handle_name<Mesh> = "Mesh";
template <>
inline constexpr const char* handle_name<Material> = "Material";
template <>
inline constexpr const char* handle_name<Image> = "Image";
template <>
inline constexpr const char* handle_name<SharedScene> = "Scene";
template <>
inline constexpr const char* handle_name<std::shared_ptr<Session>> = "Session";
template <>
inline constexpr const char* handle_name<std::shared_ptr<Task>> = "Task";

template <typename Held>
requires(handle_name<Held> != nullptr) struct Convert<Held> {
    static Held& read(const Value& value) {
        if (!nb::isinstance<Handle<Held>>(value.object) || !nb::inst_ready(value.object))
            value.refuse_type(handle_name<Held>);
        return nb::inst_ptr<Handle<Held>>(value.object)->held;
    }
    static nb::object write(const Held& held) { return nb::cast(Handle<Held>{held}); }
    static std::string annotation() { return handle_name<Held>; }
};

template <>
struct Convert<Scene> {
    static Scene read(const Value& value) { return *python::read<SharedScene>(value); }
    static nb::object write(const Scene& scene) { return python::write(std::make_shared<Scene>(scene)); }
    static std::string annotation() { return "Scene"; }
};

/// Holds what a parameter is given, for as long as the call takes.
template <typename Parameter>
struct Argument {
    using Type = std::conditional_t<std::is_same_v<Parameter, std::string_view>, std::string, std::decay_t<Parameter>>;
    explicit Argument(const Value& value) : held(read<Type>(value)) {}
    Type& get() { return held; }
    Type held;
};

template <>
struct Argument<const Scene&> {
    explicit Argument(const Value& value) : held(read<SharedScene>(value)) {}
    const Scene& get() const { return *held; }
    SharedScene held;
};

/// Only for a function that runs with the GIL held.
template <>
struct Argument<Scene&> {
    explicit Argument(const Value& value) : held(Convert<SharedScene>::read(value)) {}
    Scene& get() const {
        refuse_after_fork();
        if (held.use_count() > 1) held = std::make_shared<Scene>(*held);
        // Whoever read it last has done so by now.
        std::atomic_thread_fence(std::memory_order_acquire);
        return *held;
    }
    SharedScene& held;
};

template <typename Threaded>
struct ThreadedArgument {
    explicit ThreadedArgument(const Value& value) : held(read<std::shared_ptr<Threaded>>(value)) {
        refuse_after_fork();
    }
    Threaded& get() const { return *held; }
    std::shared_ptr<Threaded> held;
};

template <>
struct Argument<Session&> : ThreadedArgument<Session> {
    using ThreadedArgument::ThreadedArgument;
};
template <>
struct Argument<const Session&> : ThreadedArgument<Session> {
    using ThreadedArgument::ThreadedArgument;
};

/// Also only with the GIL held. The package gives it an aligned array of the item's type.
template <typename Item>
struct Argument<std::span<const Item>> {
    explicit Argument(const Value& value) : held(value.memory()) {}
    std::span<const Item> get() const {
        return {reinterpret_cast<const Item*>(held.data()), held.size() / sizeof(Item)};
    }
    std::span<const std::byte> held;
};

template <typename Returned, typename... Parameters>
struct Signature {
    static constexpr std::size_t count = sizeof...(Parameters);
    using Arguments = std::tuple<Argument<Parameters>...>;

    static Arguments read_all(const std::vector<Value>& values) {
        [[maybe_unused]] auto next = values.begin();
        return Arguments{Argument<Parameters>{*next++}...};
    }

    /// Returns what makes the result for Python.
    template <typename Function>
    static Task::Result call(Function function, Arguments& arguments) {
        const auto invoke = [&](auto&... each) { return std::invoke(function, each.get()...); };
        if constexpr (std::is_void_v<Returned>) {
            std::apply(invoke, arguments);
            return [] { return nb::none(); };
        } else {
            return [returned = std::apply(invoke, arguments)] { return write(returned); };
        }
    }
};

template <typename Returned, typename... Parameters>
Signature<Returned, Parameters...> signature_of(Returned (*)(Parameters...));
template <typename Returned, typename Class, typename... Parameters>
Signature<Returned, Class&, Parameters...> signature_of(Returned (Class::*)(Parameters...));
template <typename Returned, typename Class, typename... Parameters>
Signature<Returned, const Class&, Parameters...> signature_of(Returned (Class::*)(Parameters...) const);

/// The module angara._core, while it is filled.
class Module {
public:
    explicit Module(nb::module_& module) : module_(module) {}

    template <typename Held>
    void handle() {
        nb::class_<Handle<Held>>{module_, handle_name<Held>}.doc() = "A handle for the package's own use.";
    }

    /// A function or method that returns soon, and starts no thread. It runs with the GIL held.
    template <typename Function>
    void quick(const char* name, Function function) {
        using Call = decltype(signature_of(function));
        add(name, Call::count, [function](const std::vector<Value>& values) {
            auto arguments = Call::read_all(values);
            return Call::call(function, arguments)();
        });
    }

    /// Any other. Python gets a `Task`.
    template <typename Function>
    void slow(const char* name, Function function) {
        using Call = decltype(signature_of(function));
        add(name, Call::count, [function](const std::vector<Value>& values) {
            return write(Task::start(
                [function, arguments = Call::read_all(values)]() mutable { return Call::call(function, arguments); }));
        });
    }

private:
    void add(const char* name, std::size_t count, const std::function<nb::object(const std::vector<Value>&)>& call);

    nb::module_& module_;
};

/// For Python's `logging`, which fetches the messages.
LogCallback log_callback();
LogLevel log_level();

/// Gives a struct of options that log, once it has been read.
template <typename Options>
void attach_log(void* options) {
    static_cast<Options*>(options)->log = log_callback();
    static_cast<Options*>(options)->log_level = log_level();
}

/// Attaches the log to `LoadOptions`, and names the running interpreter unless they or ANGARA_PYTHON name another.
void complete_load_options(void* options);

/// A scene with its settings, or a file with the way to load it.
template <>
struct Convert<SceneSource> {
    static SceneSource read(const Value& value);
};

/// Each has a file of its own.
void bind_materials(Module& module);
void bind_scenes(Module& module);
void bind_refinement(Module& module);
void bind_volumes(Module& module);
void bind_rendering(Module& module);
void bind_jobs(Module& module);
void bind_datasets(Module& module);
void bind_arrangements(Module& module);
void bind_reports(Module& module);

} // namespace angara::python
