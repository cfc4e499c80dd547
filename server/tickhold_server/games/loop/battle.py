"""Battles: who takes part, and one round of blows."""

from math import dist

from msgspec.structs import replace

from tickhold_server.games.loop import balance, gear
from tickhold_server.games.loop.enemies import add_enemy
from tickhold_server.games.loop.loot import kill
from tickhold_server.games.loop.terrain import CASTLE
from tickhold_server.games.loop.words import (
    capital,
    counted,
    listed,
    loops_text,
    name_of,
    with_article,
)
from tickhold_server.games.loop.world import Ending, Enemy, Hero, Soldier, World


def is_provoked(world: World) -> bool:
    ring = world.terrain.ring
    hero = ring[world.hero.position]
    for enemy in world.enemies:
        if dist(ring[enemy.position], hero) <= balance.ENEMY_TYPES[enemy.kind].battle_radius:
            return True
    return False


def begin(world: World) -> None:
    world.phase = "battle"
    ring = world.terrain.ring
    hero = ring[world.hero.position]
    for enemy in world.enemies:
        enemy_type = balance.ENEMY_TYPES[enemy.kind]
        reach = max(enemy_type.battle_radius, enemy_type.support_radius)
        enemy.fighting = dist(ring[enemy.position], hero) <= reach
    names = [name_of(enemy) for enemy in world.enemies if enemy.fighting]
    foes = [counted(names.count(name), name) for name in dict.fromkeys(names)]
    world.emit("battle", f"Battle with {listed(foes)}!")


def enemy_damage(world: World, enemy: Enemy) -> int:
    damage = balance.ENEMY_TYPES[enemy.kind].damage
    if enemy.advanced:
        damage = damage * balance.ADVANCED_ENEMY_DAMAGE_PERCENT // 100
    return damage + world.loops // world.escalation if world.escalation else damage


def _fighter_name(enemy: Enemy) -> str:
    return f"tranced {name_of(enemy)}" if enemy.tranced else name_of(enemy)


class Round:
    """One round of the battle under way. All that outlasts it is kept in the world."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._hostile = [enemy for enemy in world.enemies if enemy.fighting and not enemy.tranced]
        self._tranced = [enemy for enemy in world.enemies if enemy.tranced]
        # The ids of those who changed sides in this round, and so sit it out.
        self._turned: set[str] = set()

    def fight(self) -> None:
        world = self._world
        self._enemies_attack(zombies=False)
        if world.ending:
            return
        self._hero_attacks()
        self._allies_attack()
        self._enemies_attack(zombies=True)
        if not self._hostile:
            self._win()

    def _hero_attacks(self) -> None:
        world, hero = self._world, self._world.hero
        if hero.stunned:
            hero.stunned -= 1
            world.emit("stunned", "Hero is stunned and cannot strike.")
            return
        target = world.dice.pick(self._hostile)
        trance_chance = 0 if target.kind in balance.BOSSES else gear.weapon(hero).trance_chance
        if trance_chance and world.dice.chance(trance_chance):
            self._trance(target)
        else:
            self._hit_enemy("hero", "hero", target, gear.damage_against(world, target.kind))

    def _allies_attack(self) -> None:
        world = self._world
        for _ in world.soldiers:
            self._ally_attacks("soldier", "soldier", balance.SOLDIER_DAMAGE)
        for enemy in self._tranced.copy():
            if enemy.id not in self._turned:
                self._ally_attacks(enemy.kind, _fighter_name(enemy), enemy_damage(world, enemy))
        for _ in world.town.towers_near.get(world.hero.position, ()):
            self._ally_attacks("tower", "tower", balance.TOWER_DAMAGE)

    def _ally_attacks(self, kind: str, name: str, damage: int) -> None:
        if self._hostile:
            self._hit_enemy(kind, name, self._world.dice.pick(self._hostile), damage)

    def _enemies_attack(self, zombies: bool) -> None:
        for enemy in self._hostile.copy():
            has_turn = (enemy.kind == "zombie") == zombies and enemy.id not in self._turned
            if has_turn and not self._world.ending:
                self._enemy_attacks(enemy)

    def _enemy_attacks(self, enemy: Enemy) -> None:
        world, dice = self._world, self._world.dice
        targets: list[Hero | Soldier | Enemy] = [world.hero, *world.soldiers, *self._tranced]
        target = dice.pick(targets)
        if enemy.kind == "doggie" and target is world.hero and dice.chance(balance.STUN_CHANCE):
            world.hero.stunned = balance.STUNNED_ATTACKS
            world.emit("stun", "Doggie stuns the hero!")
        elif (
            enemy.kind == "zombie"
            and isinstance(target, Soldier)
            and dice.chance(balance.INFECTION_CHANCE)
        ):
            self._infect(target)
        else:
            self._enemy_hits(enemy, target)
        if enemy.kind == "elan" and not world.ending:
            self._heal_most_wounded(enemy)

    def _enemy_hits(self, enemy: Enemy, target: Hero | Soldier | Enemy) -> None:
        world = self._world
        critical = self._critical(target) if enemy.kind == "vampire" else 0
        damage = enemy_damage(world, enemy) + critical
        if isinstance(target, Enemy):
            self._hit_enemy(enemy.kind, name_of(enemy), target, damage, critical)
        elif isinstance(target, Soldier):
            self._emit_hit(enemy.kind, name_of(enemy), "soldier", "soldier", damage, critical)
            self._hurt_soldier(target, damage)
        else:
            damage = gear.damage_taken(world, enemy.kind, damage)
            self._emit_hit(enemy.kind, name_of(enemy), "hero", "hero", damage, critical)
            self._hurt_hero(enemy, damage)

    def _critical(self, target: Hero | Soldier | Enemy) -> int:
        world = self._world
        chance = gear.critical_chance(world) if target is world.hero else balance.CRITICAL_CHANCE
        return world.dice.between(*balance.CRITICAL_DAMAGE) if world.dice.chance(chance) else 0

    def _emit_hit(
        self, by: str, by_name: str, target: str, target_name: str, damage: int, critical: int
    ) -> None:
        text = f"{capital(by_name)} hits {target_name} for {damage}"
        event = {"kind": "hit", "text": f"{text}.", "by": by, "target": target, "damage": damage}
        if critical:
            event |= {"text": f"{text}, a critical!", "critical": True}
        self._world.events.append(event)

    def _hit_enemy(self, by: str, name: str, target: Enemy, damage: int, critical: int = 0) -> None:
        self._emit_hit(by, name, target.kind, _fighter_name(target), damage, critical)
        target.hp -= damage
        if target.hp <= 0:
            (self._tranced if target.tranced else self._hostile).remove(target)
            kill(self._world, target)
            if self._hostile:
                self._break_trances()

    def _hurt_soldier(self, soldier: Soldier, damage: int) -> None:
        soldiers = self._world.soldiers
        if soldier.hp > damage:
            soldiers[soldiers.index(soldier)] = replace(soldier, hp=soldier.hp - damage)
        else:
            soldiers.remove(soldier)
            self._world.emit("kill", "A soldier falls.", target="soldier")

    def _hurt_hero(self, enemy: Enemy, damage: int) -> None:
        world, hero = self._world, self._world.hero
        hero.hp = max(0, hero.hp - damage)
        if hero.hp:
            return
        if saviour := gear.use_up_revival(hero):
            hero.hp = balance.HERO_HP
            world.emit("revive", f"{capital(name_of(saviour))} revives the hero, and is gone.")
        else:
            world.emit("kill", "The hero falls.", target="hero")
            killer = with_article(name_of(enemy))
            world.ending = Ending(False, f"Killed by {killer} after {loops_text(world.loops)}.")

    def _infect(self, soldier: Soldier) -> None:
        world = self._world
        world.soldiers.remove(soldier)
        zombie = add_enemy(world, "zombie", world.hero.position)
        zombie.fighting = True
        self._hostile.append(zombie)
        self._turned.add(zombie.id)
        world.emit("infect", "A bitten soldier turns into a zombie!")

    def _trance(self, enemy: Enemy) -> None:
        self._world.emit("trance", f"The staff trances the {name_of(enemy)}.", target=enemy.kind)
        enemy.tranced = True
        self._hostile.remove(enemy)
        self._tranced.append(enemy)
        self._turned.add(enemy.id)

    def _break_trances(self) -> None:
        for enemy in self._tranced:
            self._world.emit("wake", f"The {name_of(enemy)} turns back.", target=enemy.kind)
            enemy.tranced = False
            self._hostile.append(enemy)
            self._turned.add(enemy.id)
        self._tranced.clear()

    def _heal_most_wounded(self, healer: Enemy) -> None:
        wounded = [each for each in self._hostile if each is not healer and each.hp < each.max_hp]
        if wounded:
            patient = max(wounded, key=lambda each: each.max_hp - each.hp)
            healed = min(balance.ELAN_HEALING, patient.max_hp - patient.hp)
            patient.hp += healed
            text = f"Elan heals {name_of(patient)} by {healed}."
            self._world.emit("heal", text, target=patient.kind, amount=healed)

    def _win(self) -> None:
        world = self._world
        for enemy in self._tranced:
            kill(world, enemy)
        world.hero.stunned = 0
        world.phase = "castle" if world.hero.position == CASTLE else "walking"
