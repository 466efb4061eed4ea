#include "simweft/hla/federate.hpp"

#include "courier.hpp"
#include "simweft/fom/generate.hpp"

namespace simweft::hla {

class Federate::Impl {
 public:
  Impl(Federation federation, Membership membership, Monitor& monitor)
      : federation_(std::move(federation)), membership_(std::move(membership)), monitor_(monitor) {
    fom::Fom fom;
    fom.name = "SimweftLobby";
    lobby_.emplace(membership_.lobby, fom, federation_, membership_, monitor_).meet(membership_.waiting);
  }

  Session& session() { return lobby_ ? *lobby_ : *session_; }

  Carrier& join(CouplingScheme& scheme, const formal::Classes& classes, const FormalPorts& ports) {
    fom::Fom fom = fom::generate(scheme, classes);
    fom.synchronizations.emplace_back(Courier::point);
    if (classes.has_hierarchy) add_host(scheme);
    session_.emplace(federation_.name, fom, federation_, membership_, monitor_);
    courier_.emplace(*session_, lobby_->self(), federation_, fom, scheme, ports);
    // Only the lobby can tell of a federate that dies on its way here.
    session_->meet([&] { lobby_->check_company(); });
    courier_->synchronise();
    lobby_.reset();
    return *courier_;
  }

  void abandon() {
    if (lobby_) lobby_->abandon();
    if (session_) session_->abandon();
  }

 private:
  Federation federation_;
  Membership membership_;
  Monitor& monitor_;
  std::optional<Session> lobby_;
  std::optional<Session> session_;
  std::optional<Courier> courier_;
};

Federate::Federate(Federation federation, Membership membership, Monitor& monitor)
    : impl_(std::make_unique<Impl>(std::move(federation), std::move(membership), monitor)) {}

Federate::~Federate() = default;

Ranks& Federate::ranks() { return impl_->session(); }
unsigned Federate::rank_of(const std::string& federate) const { return impl_->session().rank_of(federate); }

Carrier& Federate::join(CouplingScheme& scheme, const formal::Classes& classes, const FormalPorts& ports) {
  return impl_->join(scheme, classes, ports);
}

void Federate::abandon() { impl_->abandon(); }

}  // namespace simweft::hla
