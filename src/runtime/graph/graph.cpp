#include "runtime/graph/graph.h"

#include <set>
#include <unordered_set>

#include "base/text.h"
#include "runtime/handle_table.h"
#include "vk/error.h"

namespace vulcu::runtime {
namespace {

using vk::invalid;

struct Tables {
  std::mutex mutex;
  HandleTable<cudaGraph_t, Graph*> graphs{HandleKind::kGraph};
  HandleTable<cudaGraphNode_t, Node*> nodes{HandleKind::kGraphNode};
  std::unordered_map<cudaGraph_t, std::shared_ptr<Graph>> owned;  // by the program
};

Tables& tables() {
  static auto* const all = new Tables;
  return *all;
}

// The order of its nodes decides which allocations share memory, so it can only be added to.
Error frozen() { return {"the graph has allocation or free nodes", cudaErrorNotSupported}; }

void link(Node& from, Node& to) {
  to.before.push_back(&from);
  from.after.push_back(&to);
}

}  // namespace

std::unique_lock<std::mutex> lockGraphs() { return std::unique_lock(tables().mutex); }

void releaseCommandsOf(const vk::Device& device) {
  const auto lock = lockGraphs();
  tables().nodes.forEach([&](Node* node) {
    auto* work = std::get_if<CommandWork>(&node->work);
    if (work == nullptr || work->opened.get() != &device) return;
    work->command = Command();
    work->opened.reset();
  });
}

Status Node::setWork(Work replacement) {
  if (replacement.index() != work.index() || ownsMemory(work))
    return invalid("the node cannot take parameters of that type");
  keepAttributes(replacement, work);
  // A copy leaves the arguments where they were, and programs go on using the pointers that they were lent.
  work = std::as_const(replacement);
  return {};
}

Graph::Graph(bool isChild) : handle_(tables().graphs.add(this)), isChild_(isChild) {}

Graph::~Graph() {
  for (const std::unique_ptr<Node>& node : nodes_) tables().nodes.remove(node->handle);
  tables().graphs.remove(handle_);
}

Result<std::vector<Node*>> Graph::find(NodeHandles handles) const {
  std::vector<Node*> found;
  for (cudaGraphNode_t handle : handles) {
    VULCU_LET(node, findNode(handle));
    if (node->graph != this) return invalid(concat("the node ", handle, " belongs to another graph"));
    found.push_back(node);
  }
  if (found.size() > 1 && std::set(found.begin(), found.end()).size() != found.size())
    return invalid("a node is named twice");
  return found;
}

Node& Graph::append(Work work) {
  hasMemoryNodes_ |= ownsMemory(work);
  Node& node = *nodes_.emplace_back(std::make_unique<Node>(Node{.graph = this, .work = std::move(work)}));
  node.handle = tables().nodes.add(&node);
  return node;
}

Result<Node*> Graph::add(NodeHandles dependencies, Work work) {
  VULCU_LET(before, find(dependencies));
  if (isChild_ && ownsMemory(work))
    return Error{"a child graph cannot allocate or free", cudaErrorNotSupported};
  Node& node = append(std::move(work));
  for (Node* earlier : before) link(*earlier, node);
  return &node;
}

Status Graph::remove(Node& node) {
  if (hasMemoryNodes_) return frozen();
  if (inCapture) return Error{"the graph is being captured", cudaErrorIllegalState};
  for (Node* earlier : node.before) std::erase(earlier->after, &node);
  for (Node* later : node.after) std::erase(later->before, &node);
  tables().nodes.remove(node.handle);
  nodes_.erase(std::ranges::find(nodes_, &node, &std::unique_ptr<Node>::get));
  return {};
}

Result<std::vector<Graph::Edge>> Graph::findEdges(NodeHandles from, NodeHandles to, bool existing) const {
  std::vector<Edge> edges;
  std::set<Edge> named;
  for (size_t i = 0; i < from.size(); ++i) {
    VULCU_LET(ends, find(std::array{from[i], to[i]}));
    const bool exists = std::ranges::count(ends[1]->before, ends[0]) != 0;
    if (exists != existing || !named.emplace(ends[0], ends[1]).second)
      return invalid(
          concat("there is ", existing ? "no" : "already an", " edge from ", from[i], " to ", to[i]));
    edges.emplace_back(ends[0], ends[1]);
  }
  return edges;
}

Status Graph::connect(NodeHandles from, NodeHandles to) {
  VULCU_LET(edges, findEdges(from, to, false));
  for (const auto& [earlier, later] : edges) link(*earlier, *later);
  return {};
}

Status Graph::disconnect(NodeHandles from, NodeHandles to) {
  VULCU_LET(edges, findEdges(from, to, true));
  if (hasMemoryNodes_ && !edges.empty()) return frozen();
  for (const auto& [earlier, later] : edges) {
    std::erase(earlier->after, later);
    std::erase(later->before, earlier);
  }
  return {};
}

Result<std::shared_ptr<Graph>> Graph::clone(bool asChild) const {
  if (hasMemoryNodes_) return frozen();
  auto copy = std::make_shared<Graph>(asChild);
  copy->userObjects = userObjects;
  std::unordered_map<const Node*, Node*> twins;
  for (const std::unique_ptr<Node>& node : nodes_) {
    Node& twin = copy->append(node->work);
    if (auto* child = std::get_if<ChildWork>(&twin.work)) {
      VULCU_LET(inner, child->graph->clone(true));
      child->graph = inner;
    }
    twins[node.get()] = &twin;
    copy->clones_[node->handle] = twin.handle;
  }
  for (const auto& node : nodes_) {
    Node* twin = twins.at(node.get());
    for (const Node* earlier : node->before) twin->before.push_back(twins.at(earlier));
    for (const Node* later : node->after) twin->after.push_back(twins.at(later));
  }
  return copy;
}

Result<Node*> Graph::findCloneOf(const Node& original) const {
  const auto twin = clones_.find(original.handle);
  if (twin == clones_.end()) return invalid("the graph was not cloned from one with that node");
  return findNode(twin->second);
}

cudaGraph_t adoptGraph(std::shared_ptr<Graph> graph) {
  cudaGraph_t handle = graph->handle();
  tables().owned.emplace(handle, std::move(graph));
  return handle;
}

Status destroyGraph(cudaGraph_t handle) {
  VULCU_LET(graph, findGraph(handle));
  if (graph->inCapture) return Error{"the graph is being captured", cudaErrorIllegalState};
  if (tables().owned.erase(handle) == 0) return invalid("a child graph belongs to its node");
  return {};
}

Result<Graph*> findGraph(cudaGraph_t handle) {
  if (const auto known = tables().graphs.find(handle)) return *known;
  return invalid(concat(handle, " is not a graph, or it was destroyed"));
}

Result<Node*> findNode(cudaGraphNode_t handle) {
  if (const auto known = tables().nodes.find(handle)) return *known;
  return invalid(concat(handle, " is not a graph's node, or it was destroyed"));
}

void visitAncestry(std::vector<Node*> nodes, const std::function<bool(Node&)>& visit) {
  std::unordered_set<const Node*> seen;
  for (size_t i = 0; i < nodes.size(); ++i) {
    Node& node = *nodes[i];
    if (!seen.insert(&node).second) continue;
    if (!visit(node)) return;
    nodes.insert(nodes.end(), node.before.begin(), node.before.end());
  }
}

}  // namespace vulcu::runtime
