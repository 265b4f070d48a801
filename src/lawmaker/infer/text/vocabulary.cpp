#include "infer/text/vocabulary.h"

namespace rook::lawmaker::infer::vocabulary {

const Vocabulary money(
    "amount balance price total subtotal cost fee cents paid refunded due owed outstanding credit "
    "funds budget spent charge deposit payout principal cash money points coins tokens miles gold "
    "allowance bid value tip wage salary premium stake pledge");

const Vocabulary goods(
    "stock inventory quantity on_hand on_shelf seats spots slots places copies units tickets "
    "capacity count reserved allocated sold booked enrolled uses remaining left available quota "
    "guests nights hours days minutes items likes votes vacancies");

const Vocabulary labels(
    "id ids uuid pk code no at time timestamp date version revision year zip phone pin token key "
    "owner author by sku isbn etag nonce lat lng latitude longitude");

const Vocabulary records("lifetime gross cumulative ever all_time revenue earned spent paid fee");
const Vocabulary status("status state stage phase");

const Vocabulary dead_states(
    "cancelled called_off voided refunded rejected expired lost closed revoked deleted released "
    "returned "
    "terminated withdrawn declined reversed forfeited abandoned");

const Vocabulary done_states(
    "completed delivered shipped dispatched finished done settled captured fulfilled redeemed "
    "collected "
    "checked_out ended");

const Vocabulary revivals(
    "restore reopen reactivate undelete unarchive recover undo resume revive reinstate resubmit "
    "retry renew uncancel untrash reset revert");

const Vocabulary undoings(
    "cancel void reverse reject delete remove release return refund reset recall withdraw leave "
    "undo revoke expire decline clear drop reopen check_out unassign unlike unregister");

const Vocabulary corrections(
    "adjust correct delta change set update fee fine penalty interest write_off");
const Vocabulary levies("charge bill");
const Vocabulary privileged(
    "admin administrator staff manager superuser moderator operator root support supervisor");

const Vocabulary groups("org organization organisation tenant team workspace company");
const Vocabulary negations("not never no nothing nobody none neither nor");

const Vocabulary exceptions(
    "unless except but if when while until usually normally typically default");

}  // namespace rook::lawmaker::infer::vocabulary
