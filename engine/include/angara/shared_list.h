#pragma once

#include <functional>
#include <memory>
#include <vector>

namespace angara {

/// A list that never changes, and whose copies share their items. An item may be made only when it is read.
template <typename Item>
class SharedList {
public:
    struct Iterator {
        using value_type = Item;
        using difference_type = std::ptrdiff_t;

        const SharedList* list = nullptr;
        std::size_t index = 0;

        Item operator*() const { return (*list)[index]; }
        Iterator& operator++() { return *this = {list, index + 1}; }
        Iterator operator++(int) { return {list, index++}; }
        bool operator==(const Iterator&) const = default;
    };

    SharedList() = default;
    SharedList(std::size_t size, std::function<Item(std::size_t)> make)
        : size_(size), make_(std::make_shared<const std::function<Item(std::size_t)>>(std::move(make))) {}
    explicit SharedList(std::vector<Item> items) : size_(items.size()) {
        *this = {size_, [items = std::move(items)](std::size_t index) { return items[index]; }};
    }

    std::size_t size() const { return size_; }
    Item operator[](std::size_t index) const { return (*make_)(index); }
    Iterator begin() const { return {this, 0}; }
    Iterator end() const { return {this, size_}; }

    operator std::vector<Item>() const {
        std::vector<Item> items;
        items.reserve(size_);
        for (std::size_t i = 0; i < size_; ++i) items.push_back((*this)[i]);
        return items;
    }

private:
    std::size_t size_ = 0;
    std::shared_ptr<const std::function<Item(std::size_t)>> make_;
};

} // namespace angara
