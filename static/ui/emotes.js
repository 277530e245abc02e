/** The emotes, by their number on the wire. */

export const EMOTES = [
  { picture: "👋", name: "Wave" },
  { picture: "👍", name: "Thumbs up" },
  { picture: "😂", name: "Laugh" },
  { picture: "😮", name: "Wow" },
  { picture: "😢", name: "Sad" },
  { picture: "😡", name: "Angry" },
  { picture: "🎉", name: "Party" },
  { picture: "❤️", name: "Heart" },
];
