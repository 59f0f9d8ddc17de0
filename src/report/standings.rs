//! A duel's figures as text.

use stickler_referee::results::{Header, Pairing, Standings};
use stickler_referee::text::{counted, printable};

/// What stands beside the progress bar.
pub fn brief(standings: &Standings) -> String {
    let mut pairings = standings.pairings();
    let (Some(only), None) = (pairings.next(), pairings.next()) else {
        let ranking = standings
            .ranking()
            .into_iter()
            .take(3)
            .map(|(bot, points, _)| format!("bot {}: {points}", bot + 1));
        return Vec::from_iter(ranking).join(", ");
    };
    let ([losses, draws, wins], [low, high]) = (only.games, only.pentanomial.interval());
    let elo = only
        .pentanomial
        .elo()
        .zip(low.zip(high))
        .map(|(elo, (low, high))| format!(" Elo {elo:+.0}±{:.0}", (high - low) / 2.0));
    let llr = standings.llr().map(|llr| format!(" LLR {llr:.2}"));
    format!(
        "+{wins} ={draws} -{losses}{}{} {:?}",
        elo.unwrap_or_default(),
        llr.unwrap_or_default(),
        only.pentanomial.0
    )
}

/// The table that closes a report, without its last line ending.
pub fn table(header: &Header, standings: &Standings) -> String {
    let mut text: String = standings.pairings().map(pairing).collect();
    for ((bot, points, games), rank) in standings.ranking().into_iter().zip(1..) {
        let faults = counted(standings.faults()[bot] as usize, "fault");
        text += &format!(
            "{rank}. bot {}, {points} of {games} points, {faults}: {}\n",
            bot + 1,
            printable(&header.bots[bot])
        );
    }
    format!("{text}\n{}", standings.findings().join("\n"))
}

fn pairing(pairing: &Pairing) -> String {
    let ([losses, draws, wins], pairs) =
        (pairing.games, pairing.pentanomial.0.map(|count| count.to_string()));
    format!(
        "bot {} against bot {}\n\
         games  {wins} won, {draws} drawn, {losses} lost\n\
         pairs  {} worth 0, ½, 1, 1½, 2 points\n\
         Elo    {}\n\n",
        pairing.bot + 1,
        pairing.against + 1,
        pairs.join(", "),
        pairing.lead(),
    )
}
