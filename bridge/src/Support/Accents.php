<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** Joins a letter and its accent, which text from a Mac or a PDF keeps apart. Many hosts lack PHP's intl, which would do it. */
final class Accents {
	/** A letter with the accents that follow it, or the two or three letters of a Hangul syllable, in bytes. */
	public const APART = '(?:[A-Za-z]|[\xc3-\xe3][\x80-\xbf]{1,2})(?:\xcc[\x80-\xbf]|\xe3\x82[\x99\x9a])+|' . self::HANGUL;

	private const HANGUL = '\xe1\x84([\x80-\x92])\xe1\x85([\xa1-\xb5])(\xe1\x86[\xa8-\xbf]|\xe1\x87[\x80-\x82])?';

	/** Unicode's compositions for Latin, modern Greek, Cyrillic and kana: each letter, then that letter with the accent. */
	private const PAIRS = array(
		"\u{300}" => 'AÀEÈIÌOÒUÙaàeèiìoòuùÜǛüǜNǸnǹЕЀИЍеѐиѝĒḔēḕŌṐōṑWẀwẁÂẦâầĂẰăằÊỀêề'
			. 'ÔỒôồƠỜơờƯỪưừYỲyỳ',
		"\u{301}" => 'AÁEÉIÍOÓUÚYÝaáeéiíoóuúyýCĆcćLĹlĺNŃnńRŔrŕSŚsśZŹzźÜǗüǘGǴgǵÅǺåǻ'
			. 'ÆǼæǽØǾøǿΑΆΕΈΗΉΙΊΟΌΥΎΩΏϊΐαάεέηήιίϋΰοόυύωώϒϓГЃКЌгѓкќÇḈçḉĒḖēḗÏḮ'
			. 'ïḯKḰkḱMḾmḿÕṌõṍŌṒōṓPṔpṕŨṸũṹWẂwẃÂẤâấĂẮăắÊẾêếÔỐôốƠỚơớƯỨưứ',
		"\u{302}" => 'AÂEÊIÎOÔUÛaâeêiîoôuûCĈcĉGĜgĝHĤhĥJĴjĵSŜsŝWŴwŵYŶyŷZẐzẑẠẬạậẸỆẹệ'
			. 'ỌỘọộ',
		"\u{303}" => 'AÃNÑOÕaãnñoõIĨiĩUŨuũVṼvṽÂẪâẫĂẴăẵEẼeẽÊỄêễÔỖôỗƠỠơỡƯỮưữYỸyỹ',
		"\u{304}" => 'AĀaāEĒeēIĪiīOŌoōUŪuūÜǕüǖÄǞäǟȦǠȧǡÆǢæǣǪǬǫǭÖȪöȫÕȬõȭȮȰȯȱYȲyȳИӢиӣ'
			. 'УӮуӯGḠgḡḶḸḷḹṚṜṛṝ',
		"\u{306}" => 'AĂaăEĔeĕGĞgğIĬiĭOŎoŏUŬuŭУЎИЙийуўЖӁжӂАӐаӑЕӖеӗȨḜȩḝẠẶạặ',
		"\u{307}" => 'CĊcċEĖeėGĠgġIİZŻzżAȦaȧOȮoȯBḂbḃDḊdḋFḞfḟHḢhḣMṀmṁNṄnṅPṖpṗRṘrṙSṠ'
			. 'sṡŚṤśṥŠṦšṧṢṨṣṩTṪtṫWẆwẇXẊxẋYẎyẏſẛ',
		"\u{308}" => 'AÄEËIÏOÖUÜaäeëiïoöuüyÿYŸΙΪΥΫιϊυϋϒϔЕЁІЇеёіїАӒаӓӘӚәӛЖӜжӝЗӞзӟИӤ'
			. 'иӥОӦоӧӨӪөӫЭӬэӭУӰуӱЧӴчӵЫӸыӹHḦhḧÕṎõṏŪṺūṻWẄwẅXẌxẍtẗ',
		"\u{309}" => 'AẢaảÂẨâẩĂẲăẳEẺeẻÊỂêểIỈiỉOỎoỏÔỔôổƠỞơởUỦuủƯỬưửYỶyỷ',
		"\u{30a}" => 'AÅaåUŮuůwẘyẙ',
		"\u{30b}" => 'OŐoőUŰuűУӲуӳ',
		"\u{30c}" => 'CČcčDĎdďEĚeěLĽlľNŇnňRŘrřSŠsšTŤtťZŽzžAǍaǎIǏiǐOǑoǒUǓuǔÜǙüǚGǦgǧ'
			. 'KǨkǩƷǮʒǯjǰHȞhȟ',
		"\u{30f}" => 'AȀaȁEȄeȅIȈiȉOȌoȍRȐrȑUȔuȕѴѶѵѷ',
		"\u{311}" => 'AȂaȃEȆeȇIȊiȋOȎoȏRȒrȓUȖuȗ',
		"\u{31b}" => 'OƠoơUƯuư',
		"\u{323}" => 'BḄbḅDḌdḍHḤhḥKḲkḳLḶlḷMṂmṃNṆnṇRṚrṛSṢsṣTṬtṭVṾvṿWẈwẉZẒzẓAẠaạEẸeẹ'
			. 'IỊiịOỌoọƠỢơợUỤuụƯỰưựYỴyỵ',
		"\u{324}" => 'UṲuṳ',
		"\u{325}" => 'AḀaḁ',
		"\u{326}" => 'SȘsșTȚtț',
		"\u{327}" => 'CÇcçGĢgģKĶkķLĻlļNŅnņRŖrŗSŞsşTŢtţEȨeȩDḐdḑHḨhḩ',
		"\u{328}" => 'AĄaąEĘeęIĮiįUŲuųOǪoǫ',
		"\u{32d}" => 'DḒdḓEḘeḙLḼlḽNṊnṋTṰtṱUṶuṷ',
		"\u{32e}" => 'HḪhḫ',
		"\u{330}" => 'EḚeḛIḬiḭUṴuṵ',
		"\u{331}" => 'BḆbḇDḎdḏKḴkḵLḺlḻNṈnṉRṞrṟTṮtṯZẔzẕhẖ',
		"\u{3099}" => 'かがきぎくぐけげこごさざしじすずせぜそぞただちぢつづてでとどはばひびふぶへべほぼうゔゝゞカガキギクグケゲコゴサザシジスズ'
			. 'セゼソゾタダチヂツヅテデトドハバヒビフブヘベホボウヴワヷヰヸヱヹヲヺヽヾ',
		"\u{309a}" => 'はぱひぴふぷへぺほぽハパヒピフプヘペホポ',
	);

	public static function joined( string $text ): string {
		// Twice, since Vietnamese puts two accents on a letter.
		$join = static fn( array $found ): string => isset( $found[1] ) ? self::syllable( $found ) : strtr( strtr( $found[0], self::table() ), self::table() );
		return preg_replace_callback( '/' . self::APART . '/', $join, $text );
	}

	/**
	 * Unicode numbers the syllables in order: 21 vowels for each first consonant, and 28 endings for each vowel.
	 *
	 * @param string[] $found A match of HANGUL.
	 */
	private static function syllable( array $found ): string {
		$ending = isset( $found[3] ) ? ( ord( $found[3][1] ) - 0x86 ) * 64 + ord( $found[3][2] ) - 0xa7 : 0;
		$number = 0xac00 + ( ( ord( $found[1] ) - 0x80 ) * 21 + ord( $found[2] ) - 0xa1 ) * 28 + $ending;
		return html_entity_decode( "&#$number;", ENT_HTML5, 'UTF-8' );
	}

	/** @return array<string, string> */
	private static function table(): array {
		static $table = array();
		foreach ( $table ? array() : self::PAIRS as $accent => $pairs ) {
			preg_match_all( '/(.)(.)/u', $pairs, $found, PREG_SET_ORDER );
			foreach ( $found as list( , $letter, $joined ) ) {
				$table[ $letter . $accent ] = $joined;
			}
		}
		return $table;
	}
}
