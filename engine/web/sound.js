// Plays voices for src/platform/web/speakers.rs.
// A game that loads a sound decodes it with Symphonia, which is under the Mozilla Public License 2.0
// (https://mozilla.org/MPL/2.0/). Its source is at https://github.com/pdeljanov/Symphonia.

// The time constant of a change of gain, in seconds. A jump would click.
const GLIDE = 0.002;
const recordings = [];
const channels = [];
// `undefined` until there is both a sound and a gesture, and `null` if the browser has no sound.
let speakers;
let hasSeenInput = false;
let masterGain = null;
let masterVolume = 1;
let wokenAt = -Infinity;

function openSpeakers() {
    try {
        speakers = new AudioContext();
    } catch (error) {
        speakers = null;
        return console.warn(`The game has no sound: ${error.message}`);
    }
    // Many voices at once would clip.
    const limiter = new DynamicsCompressorNode(speakers, { threshold: -3, knee: 0, ratio: 20, attack: 0 });
    // The specification has it raise everything by 0.6 of what it takes from a full signal.
    const level = new GainNode(speakers, { gain: 10 ** ((-0.6 * 3 * (1 - 1 / 20)) / 20) });
    masterGain = new GainNode(speakers, { gain: masterVolume });
    masterGain.connect(limiter).connect(level).connect(speakers.destination);
    life.signal.addEventListener("abort", () => speakers.close());
}

function wakeSpeakers() {
    // An open context keeps the audio device busy, so a game with no sounds gets none.
    if (recordings.length === 0) return;
    // A browser refuses, with a warning, until there has been a gesture. Not every key or touch is one.
    if (!(navigator.userActivation?.hasBeenActive ?? hasSeenInput)) return;
    if (speakers === undefined) openSpeakers();
    if (speakers?.state === "running" || !speakers) return;
    wokenAt = performance.now();
    speakers.resume().catch(() => {});
}

for (const type of ["keydown", "mousedown", "touchend"]) {
    listen(window, type, () => {
        hasSeenInput = true;
        wakeSpeakers();
    });
}
// The game stands still in a hidden tab, and so do its voices.
listen(document, "visibilitychange", () => speakers && (document.hidden ? speakers.suspend() : wakeSpeakers()));

const glide = (gain, to) => gain.gain.setTargetAtTime(to, speakers.currentTime, GLIDE);

function stopChannel(channel) {
    const voice = channels[channel];
    if (!voice) return;
    channels[channel] = null;
    glide(voice.gain, 0);
    voice.source.stop(speakers.currentTime + 8 * GLIDE);
}

Object.assign(importObject.env, {
    bowsprite_sound_add: (index, from, length, numberOfChannels, rate) => {
        // No browser need take other rates.
        const sampleRate = Math.min(Math.max(rate, 8000), 96000);
        const samples = getArray(from, Int16Array, length * numberOfChannels);
        const buffer = window.AudioBuffer && new AudioBuffer({ length, numberOfChannels, sampleRate });
        for (let side = 0; buffer && side < numberOfChannels; side++) {
            const to = buffer.getChannelData(side);
            for (let i = 0; i < length; i++) to[i] = samples[i * numberOfChannels + side] / 32768;
        }
        recordings[index] = { buffer, speed: rate / sampleRate };
    },
    bowsprite_sound_remove: (index) => (recordings[index] = null),
    bowsprite_sound_is_awake: () => {
        // The gesture may have come before the first sound, or from a gamepad, which sends no event.
        if (speakers === undefined) wakeSpeakers();
        // Waking takes a moment, and the sound of the click that did it should be heard.
        return speakers?.state === "running" || performance.now() - wokenAt < 500;
    },
    bowsprite_sound_master: (volume) => {
        if (masterGain && volume !== masterVolume) glide(masterGain, volume);
        masterVolume = volume;
    },
    bowsprite_sound_start: (channel, index, volume, pitch, loop) => {
        stopChannel(channel);
        const { buffer, speed } = recordings[index];
        const source = new AudioBufferSourceNode(speakers, { buffer, loop, playbackRate: pitch * speed });
        const gain = new GainNode(speakers, { gain: volume });
        source.connect(gain).connect(masterGain);
        source.onended = () => {
            gain.disconnect();
            if (channels[channel]?.source === source) channels[channel] = null;
        };
        source.start();
        channels[channel] = { source, gain, speed };
    },
    bowsprite_sound_adjust: (channel, volume, pitch) => {
        const voice = channels[channel];
        if (!voice) return;
        glide(voice.gain, volume);
        voice.source.playbackRate.value = pitch * voice.speed;
    },
    bowsprite_sound_stop: stopChannel,
});
