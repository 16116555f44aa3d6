// Method 4 of "Be smart about timeouts" in libev's manual. With one timeout for all, a list in the
// order of last activity is sorted. A push moves a node to its end, and one timer serves its head.
// Links: -l:libev.a
#include "libev.h"

namespace {

// One that is in no list links to itself, so taking it out again does nothing.
struct Node {
    Node *prev, *next;
    double deadline;
    Slot slot;
};

class LibevList final : public LibevLoop<LibevList> {
public:
    explicit LibevList(const EngineSetup &setup) : handles(setup.slots, setup.inConnections) {
        require(setup.fixedDelays.size() == 1 && !setup.otherDelays,
                "this recipe needs one timeout for all timers");
        ev_init(&timer, fire);
        for (Slot slot = 0; slot < setup.slots; slot++)
            handles[slot] = {&handles[slot], &handles[slot], 0, slot};
    }

    void create(Op op) {
        append(handles[op.slot], op.delay);
        if (!timer.active) wakeForHead();
    }

    void cancel(Op op) {
        Node &node = handles[op.slot];
        unlink(node);
        node.prev = node.next = &node;
    }

    // The timer is left alone when the head moves: one early wake-up costs less than a restart.
    void move(Op op) {
        Node &node = handles[op.slot];
        unlink(node);
        append(node, op.delay);
    }

    void startFarTimer(Slot) override { startOnce(&far, 1e9); }

    size_t countWaiting() const override {
        return (far.active != 0) +
               handles.count([](const Node &node) { return node.next != &node; });
    }

    Handles<Node> handles;

private:
    static void unlink(const Node &node) {
        node.prev->next = node.next;
        node.next->prev = node.prev;
    }

    void append(Node &node, Nanos delay) {
        node.deadline = ev_now(loop) + seconds(delay);
        node.prev = ends.prev;
        node.next = &ends;
        ends.prev = node.prev->next = &node;
    }

    void wakeForHead() {
        if (ends.next != &ends) startOnce(&timer, ends.next->deadline - ev_now(loop));
    }

    static void fire(struct ev_loop *of, ev_timer *, int) {
        LibevList &self = owner(of);
        for (Node *head; (head = self.ends.next) != &self.ends && head->deadline <= ev_now(of);) {
            self.cancel({head->slot, 0});
            self.onTimer(head->slot);
        }
        if (!self.timer.active) self.wakeForHead();
    }

    Node ends{&ends, &ends, 0, 0}; // closes the list into a ring
    ev_timer timer{}, far{};
};

const bool added = LibevList::add("libev-list");

} // namespace
